"""A result, together with the findings that it was worded from."""

from typing import NamedTuple

from autograder.checking.inquiry import Inquiry
from autograder.checking.replay import Replay
from autograder.checking.verdicts import Verdict
from autograder.wording.results import CheckResult, Result


class Report(NamedTuple):
    result: Result
    inquiry: Inquiry

    def replay_of(self, check: CheckResult) -> Replay:
        replays = self.inquiry.replays.items()
        return next((replay for each, replay in replays if each.id == check["id"]), Replay())

    def verdict_of(self, check: CheckResult) -> Verdict:
        return next(v for each, v in self.inquiry.verdicts.items() if each.id == check["id"])
