"""What the marking page is shown. frontend/mark/types.ts has the shapes."""

from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import STANDARD_TYPES

from autograder.assignment.parts import GIVEN_MODULES
from autograder.common.escaping import for_terminal
from autograder.feedback.terminal import STATUS_WORDS, advice_for
from autograder.grading.verdicts import SETTLED
from autograder.staff.marking.folder import Folder
from autograder.staff.marks.by_hand import basis_for, label_of
from autograder.staff.marks.history import checksum
from autograder.staff.marks.manual_marks import Entered
from autograder.staff.marks.questions import questions
from autograder.staff.marks.rubric import rubric
from autograder.staff.marks.store import Key, is_clash
from autograder.staff.reports.publish import saved_state
from autograder.staff.reports.summary import who

View = dict[str, Any]
_MOST_SHOWN = 20  # Of a mark's earlier values.
_NO_CACHE = "The code is missing from this folder's .cache. Copy the whole folder, or grade again."


def overview(folder: Folder) -> View:
    left = {str(number): len(places) for number, places in folder.unmarked.items()}
    return {"left": left | {"flags": len(folder.flagged)}, "size": len(folder.results)}


def people(folder: Folder) -> list[View]:
    return [_person(folder, at) for at in range(len(folder.results))]


def answer_view(folder: Folder, at: int, number: int) -> View:
    result, question, marks = folder.results[at], questions()[number], folder.marks[at]
    key = Key("answer", result["student"], str(number))
    cells = saved_state(folder.path, result["page"]).get("experiment", [])
    # Questions 2 and 3 follow the same cells.
    last = max((cell[0] for cell in cells if cell[0] <= number and cell[2]), default=0)
    row = folder.entered.get(result["student"], Entered())
    return {
        **_common(folder, at, (key, Key("sheet", key.student, f"q{number}"))),
        "question": {**question._asdict(), "points": folder.course.written_points},
        "answer": for_terminal(result["answers"].get(str(number), "")),
        "loose": for_terminal(result["answers"].get("0", "")),
        "evidence": [{"code": code, "outputs": out} for n, code, out in cells if n == last and out],
        "cell": _cell(folder, key, at),
        "mark": marks.written.get(number),
        "typed": row.written.get(number),
        "outdated": [column for column in folder.outdated(at) if column == f"q{number}"],
        "rubric": [
            {**item._asdict(), "cell": _cell(folder, Key("rubric", "", item.id), at)}
            for item in rubric(folder.store, number)
        ],
    }


def code_view(folder: Folder, at: int) -> View:
    result, marks = folder.results[at], folder.marks[at]
    student, files = result["student"], own_files(folder, at)
    row = folder.entered.get(student, Entered())
    return {
        **_common(folder, at, tuple(marks.unsettled)),
        "flags": [_cell(folder, Key("flag", student, flag), at) for flag in folder.flags(at)],
        "outdated": folder.outdated(at),
        "override": row.override,
        "parts": [
            {
                "name": part["name"],
                "score": part["score"],
                "most": part["max_score"],
                "cell": _cell(folder, Key("adjustment", student, part["name"]), at),
                "failed": [
                    {
                        "title": f"{STATUS_WORDS[check['status']]}: {check['title']}",
                        "message": for_terminal(check["message"]),
                        "advice": advice_for({"explanation": "", **check}),
                        "where": check.get("where"),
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
                "name": name,
                "basis": result["checksums"].get(module, ""),
                "lines": _highlighted(source),
            }
            for module, (name, source) in files.items()
        ],
        "whyNoCode": _NO_CACHE if result["has_work"] else "No code was handed in.",
        "comments": [_cell(folder, key, at) for key in folder.store.keys("line", student)],
    }


def own_files(folder: Folder, at: int) -> dict[str, tuple[str, str]]:
    """Each module's name for people, and its source."""
    state = saved_state(folder.path, folder.results[at]["page"])
    modules, names = state.get("modules", {}), state.get("files", {})
    own = (name for name in modules if name not in GIVEN_MODULES and "." not in name)
    return {name: (names.get(name, f"{name}.py"), modules[name]) for name in own}


def _person(folder: Folder, at: int) -> View:
    result = folder.results[at]
    alias = f"Hand-in {checksum(result['student'])[:4]}"
    return {"student": result["student"], "name": for_terminal(who(result)), "alias": alias}


def _common(folder: Folder, at: int, keys: tuple[Key, ...]) -> View:
    marks = folder.marks[at]
    return {
        **overview(folder),
        **_person(folder, at),
        "at": at,
        "documents": folder.results[at].get("documents", []),
        "doubts": [
            {
                "text": marks.unsettled[key],
                "cell": _cell(folder, key, at),
                "values": marks.disagreements.get(key.subject) if key.kind == "sheet" else None,
            }
            for key in keys
            if key in marks.unsettled
        ],
    }


def _cell(folder: Folder, key: Key, at: int) -> View:
    """One thing that a marker can set, with what they must send back to set it."""
    current, basis = folder.store.current(key), basis_for(key, folder.results[at])
    is_outdated = bool(current) and all(action.basis != basis for action in current)
    history = folder.store.history(key)
    return {
        "key": key,
        "label": label_of(key),
        "basis": basis,
        "seen": [action.id for action in current],
        "value": current[-1].value if current else None,
        "isClash": is_clash(current),
        "isOutdated": is_outdated or key in folder.marks[at].lost_an_item,
        "history": [
            {"who": each.who, "at": each.at, "value": each.value, "isCurrent": each in current}
            for number, each in enumerate(history)
            if each in current or number >= len(history) - _MOST_SHOWN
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
