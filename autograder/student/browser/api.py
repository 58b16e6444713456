"""What the page can ask for. Requests and answers are JSON; frontend/lab/types.ts has their shapes.

The page holds the work, as {path in a kit: text}, and sends it with each request.
"""

import json
import signal
from collections.abc import Callable
from typing import Any

from autograder.activities.trial import NotReady
from autograder.checking.collection import collect_checks
from autograder.common.errors import GraderFault, UsageError
from autograder.sandbox import browser_settings
from autograder.student.browser import activities, checking, opening, transfer, tutoring
from autograder.student.browser.work import course

_ACTIONS: dict[str, Callable[..., Any]] = {
    "check": checking.check,
    "locate": checking.locate,
    "tests": checking.tests,
    "warmUp": checking.warm_up,
    "run": checking.run,
    "order": tutoring.order,
    "review": tutoring.review,
    "quiz": tutoring.quiz,
    "play": activities.play,
    "activity": activities.activity,
    "zip": transfer.make_zip,
    "report": transfer.report_on_zip,
    "open": opening.open_files,
}


def start(memory_in_use: Callable[[], int]) -> Callable[[str], str]:
    signal.signal(signal.SIGINT, lambda *_: None)
    browser_settings.memory_in_use = memory_in_use
    collect_checks(course().assignment)
    return answer


def answer(request: str) -> str:
    action, arguments, browser_settings.is_shallow = json.loads(request)
    try:
        return json.dumps({"value": _ACTIONS[action](**arguments)})
    except (UsageError, NotReady) as reason:
        return json.dumps({"refusal": str(reason)})
    except GraderFault as fault:
        return json.dumps({"refusal": f"The problem is in the grader, not your code: {fault}"})
