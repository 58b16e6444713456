"""What the marking page is shown. frontend/mark/types.ts has the shapes."""

from typing import Any, NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import STANDARD_TYPES

from autograder.checking.verdicts import SETTLED
from autograder.common.escaping import for_terminal
from autograder.staff.authoring.questions import guide
from autograder.staff.ledger.actions import Key
from autograder.staff.marking_page.anonymity import name_of, shown_for
from autograder.staff.marking_page.live_class import LiveClass
from autograder.staff.marking_page.settling import hold_view
from autograder.staff.marks.basis import basis_for, flag_key
from autograder.staff.marks.choices import described
from autograder.wording.results import flag_from_json, tidy
from autograder.wording.terminal import STATUS_WORDS, advice_for, marked_calls

View = dict[str, Any]
_MOST_SHOWN = 20  # Of a mark's earlier values.
_NO_COPY = "This folder has no copy of the code. Give `grade` the hand-in again."


class Viewer(NamedTuple):
    window: str
    shows_names: bool


def overview(live: LiveClass) -> View:
    left = {topic: len(places) for topic, places in live.waiting.items()}
    return {"left": left, "size": len(live.results)}


def people(live: LiveClass, viewer: Viewer) -> list[View]:
    return [
        {"student": result["student"], "name": name_of(result, viewer.shows_names)}
        for result in live.results
    ]


def answer_view(live: LiveClass, at: int, number: int, viewer: Viewer) -> View:
    result, question = live.finals[at].result, guide(live.course.assignment)[number]
    student, shown = (
        result["student"],
        shown_for(result, viewer.shows_names, live.course.assignment),
    )
    key, items = Key("answer", student, str(number)), live.rules.rubrics[number]
    cells = live.folder.work_of(student)["experiment"]
    # Questions 2 and 3 follow the same cells.
    last = max((cell[0] for cell in cells if cell[0] <= number and cell[2]), default=0)
    item_keys = [Key("rubric", "", item.id) for item in items]
    return {
        **_common(live, at, viewer, [key, *item_keys]),
        "question": {**question._asdict(), "points": live.course.question_points[number]},
        "answer": shown(result["answers"].get(str(number), "")),
        "loose": shown(result["answers"].get("0", "")),
        "evidence": [{"code": code, "outputs": out} for n, code, out in cells if n == last and out],
        "cell": _cell(live, key, at, viewer),
        "comment": _cell(live, key._replace(kind="answer_comment"), at, viewer),
        "mark": result["written"][str(number)],
        "rubric": [
            {**item._asdict(), "points": tidy(item.points), "cell": _cell(live, each, at, viewer)}
            for item, each in zip(items, item_keys, strict=True)
        ],
    }


def code_view(live: LiveClass, at: int, viewer: Viewer) -> View:
    result = live.finals[at].result
    student, shown = (
        result["student"],
        shown_for(result, viewer.shows_names, live.course.assignment),
    )
    flags = [flag_from_json(flag) for flag in result["flags"]]
    holds = [hold for hold in live.finals[at].holds if hold.kind not in ("flag", "unmarked")]
    return {
        **_common(live, at, viewer, [hold.key for hold in holds]),
        "flags": [
            {"text": shown(flag.text), **_cell(live, flag_key(student, flag), at, viewer)}
            for flag in flags
        ],
        "override": result["override"],
        "parts": [
            {
                "name": part["name"],
                "score": part["score"],
                "most": part["max_score"],
                "cell": _cell(live, Key("adjustment", student, part["name"]), at, viewer),
                "patch": shown(part["repair"].get("patch", "")) if part["repair"] else "",
                "earnsCredit": part["slip"] is not None,
                "review": [
                    {"file": shown(each["file"]), "line": each["line"], "text": shown(each["text"])}
                    for each in part["review"]
                ],
                "failed": [
                    {
                        "title": f"{STATUS_WORDS[check['status']]}: {check['title']}",
                        "message": shown("\n".join([check["message"], *marked_calls(check)])),
                        "advice": shown(advice_for(check)),
                        "where": check["where"]
                        and {**check["where"], "file": shown(check["where"]["file"])},
                    }
                    for check in part["checks"]
                    if check["status"] not in SETTLED
                ],
            }
            for part in result["parts"]
        ],
        "files": [
            {
                "module": module,
                "name": shown(name),
                "basis": result["checksums"].get(module, ""),
                "lines": _highlighted(source),
            }
            for module, (name, source) in own_files(live, student).items()
        ],
        "whyNoCode": _NO_COPY if result["has_work"] else "No code was handed in.",
        "comments": [_cell(live, key, at, viewer) for key in live.decisions.keys("line", student)],
    }


def own_files(live: LiveClass, student: str) -> dict[str, tuple[str, str]]:
    """Each module's name for people, and its source."""
    work = live.folder.work_of(student)
    own = (
        name
        for name in work["modules"]
        if name not in live.course.assignment.given and "." not in name
    )
    return {name: (work["files"].get(name, f"{name}.py"), work["modules"][name]) for name in own}


def _common(live: LiveClass, at: int, viewer: Viewer, keys: list[Key]) -> View:
    """`keys` are those whose holds belong in this view."""
    result, holds = live.finals[at]
    return {
        **overview(live),
        "student": result["student"],
        "at": at,
        "documents": [name.rpartition(".")[2] for name in result["documents"]],
        "holds": [
            hold_view(live, at, hold, viewer.shows_names)
            for hold in holds
            if hold.key in keys and hold.kind != "unmarked"
        ],
    }


def _cell(live: LiveClass, key: Key, at: int, viewer: Viewer) -> View:
    """One thing that a marker can set, with what they must send back to set it."""
    decisions, basis = live.decisions, basis_for(key, live.results[at])
    return {
        "key": key,
        "basis": basis,
        "seen": [action.id for action in decisions.current(key)],
        "sides": [
            {
                "id": side.id,
                "who": side.who,
                "value": side.value,
                "text": described(key, side.value, live.rules),
                "isMine": side.window == viewer.window != "",
                "isOutdated": side.basis != basis,
            }
            for side in decisions.sides(key)
        ],
        "history": [
            {"who": each.who, "at": each.at, "text": described(key, each.value, live.rules)}
            for each in decisions.history(key)[-_MOST_SHOWN:]
        ],
    }


def _highlighted(source: str) -> list[list[tuple[str, str]]]:
    """Each line's pieces, with their Pygments classes. The page makes text nodes of them."""
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, text in PythonLexer(stripnl=False).get_tokens(for_terminal(source.rstrip())):
        for number, piece in enumerate(text.split("\n")):
            lines += [[]] if number else []
            lines[-1] += [(STANDARD_TYPES.get(kind, "")[:1], piece)] if piece else []
    return lines[:-1]
