"""Download: work leaves the browser as the zip that `submit` makes."""

import base64
import json

from autograder.common.installation import PACKAGE
from autograder.student.browser import replies
from autograder.student.browser.work import Texts, as_bytes, course, workspace_of
from autograder.student.handing_in import Zip
from autograder.student.workspace import Workspace
from autograder.submission.answer_boxes import in_a_box
from autograder.submission.answers import PLACEHOLDER
from autograder.wording import terminal
from autograder.wording.stages import totals

Results = dict[str, replies.SavedResult]  # By the number of the call.


def make_zip(files: Texts, others: Texts, answers: Texts, results: Results) -> str:
    """The zip, in base64. No student code is run, so this works whatever that code does.

    `files` are those that are checked, and `others` are warm-ups, examples and backups.
    """
    return base64.b64encode(_zip(files, others, answers, results)[1].data).decode()


def report_on_zip(files: Texts, others: Texts, answers: Texts, results: Results) -> replies.Receipt:
    workspace, made = _zip(files, others, answers, results)  # Python may have been restarted.
    result, remarks, warnings, view = workspace.receipt(made)
    standings = {part["name"]: terminal.standing(part) for part in result["parts"]}
    return {
        "result": result,
        "standings": standings,
        "totals": list(totals(result, view)),
        "remarks": remarks,
        "warnings": warnings,
    }


def _zip(files: Texts, others: Texts, answers: Texts, results: Results) -> tuple[Workspace, Zip]:
    work = as_bytes(files)
    if any(answers.values()):
        work |= as_bytes({"answers.md": _answers_file(answers)})
    if results:
        work["experiment.ipynb"] = _notebook(results)
    workspace, everything = workspace_of(work), work | as_bytes(others)
    return workspace, workspace.submit(everything.get, sorted(everything))


def _answers_file(answers: Texts) -> str:
    path = PACKAGE.parent / "answers.md"
    pieces = path.read_text("utf-8").split(PLACEHOLDER) if course().questions else [""]
    boxes = {int(number): in_a_box(int(number), text) for number, text in answers.items() if text}
    text = pieces[0]
    for number, after in zip(course().questions, pieces[1:], strict=True):
        text += boxes.pop(number, PLACEHOLDER) + after
    return "\n".join([text, *boxes.values()])  # Those to questions that are no longer asked.


def _notebook(results: Results) -> bytes:
    """The kit's experiment.ipynb, as if these calls had been run in it."""
    book = json.loads((PACKAGE.parent / "experiment.ipynb").read_bytes())
    calls = [cell for cell in book["cells"] if cell["cell_type"] == "code"][1:]
    for number, cell in enumerate(calls):
        if result := results.get(str(number)):
            shown = {"text/plain": result["text"]}, {"image/png": result["picture"]}
            cell["source"] = result["code"]
            cell["outputs"] = [
                {"output_type": "display_data", "data": data, "metadata": {}}
                for data in shown
                if all(data.values())
            ]
    return json.dumps(book, indent=1).encode()
