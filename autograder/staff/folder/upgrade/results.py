"""results.json was once the store of automatic results, with each student's code in .cache/."""

import json
import re
import string
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from autograder.assignment.course import Settings, parse_course
from autograder.assignment.folder import Assignment
from autograder.assignment.parts import TESTS
from autograder.common.errors import UsageError
from autograder.staff.folder import stored
from autograder.staff.folder.attempts import Attempt, Record
from autograder.staff.folder.graded import RESULTS, SETTINGS, GradedFolder
from autograder.staff.intake import Contents
from autograder.staff.intake.lms_names import recognise
from autograder.staff.ledger.actions import Change, Key, checksum, timestamp
from autograder.staff.ledger.store import PROGRAM
from autograder.staff.marks.basis import code_checksum, module_checksums, work_checksum
from autograder.staff.marks.changes import snapshot
from autograder.staff.marks.results import FinalResult, GradedWork
from autograder.submission.files import Files
from autograder.submission.flags import KINDS, Flag
from autograder.wording.results import flag_as_json, with_later_keys

CACHE = ".cache"
_DOCUMENT = re.compile(r"(?m)^\[See the file (.*) \(checksum (\w+)\)\.\]$")
_SEED = "cardlab"  # Of every course that set none.
_RESULT = "upgraded.json"
Old = dict[str, Any]


class OldClass(NamedTuple):
    settings: Settings
    results: dict[str, Old]  # By student. Those who left the class are here too.
    states: dict[str, Old]
    left: set[str]


def read(out: Path, last_output: Old, settings: Settings | None) -> OldClass:
    states = {}
    for path in sorted((out / CACHE).glob("*.json")):
        try:
            state = json.loads(path.read_bytes())
            states[state["result"]["student"]] = state | {"page": path.stem}
        except (ValueError, LookupError, TypeError):
            continue
    results = {student: state["result"] for student, state in states.items()}
    if last_output:
        present = {result["student"]: result for result in last_output["submissions"]}
        results, settings = results | present, _settings_in(out, last_output)
        left = results.keys() - present
    elif settings:
        pages = {path.stem for path in (out / "feedback").glob("*.html")}
        left = {student for student, state in states.items() if state["page"] not in pages}
    else:
        raise UsageError(f"{out / RESULTS} is damaged. Run `grade` again, which rebuilds it.")
    for student, result in results.items():
        modules = states.get(student, {}).get("modules", {})
        result.setdefault("checksums", module_checksums(modules))
        result.setdefault("code_checksum", code_checksum(modules, Assignment.load()))
    if settings.course.seed is None:
        settings = settings._replace(course=replace(settings.course, seed=_SEED))
    return OldClass(settings, results, states, left)


def _settings_in(out: Path, last_output: Old) -> Settings:
    text = last_output["course"]
    course = parse_course(text, str(out / RESULTS), Assignment.load()).at_stage(
        last_output.get("stage")
    )
    named = (last_output.get(key) for key in ("course_file_from_here", "course_file"))
    paths = [(out / at).resolve() for at in named if at]
    return Settings(course, text, next(filter(Path.is_file, paths), paths[-1] if paths else None))


def upgrade(folder: GradedFolder, old: OldClass) -> None:
    records, reported, times = {}, dict[Key, Any](), []
    for student, result in old.results.items():
        state = old.states.get(student, {})
        work = _work(result, state, old.settings.course.waived)
        saved: stored.Saved = {
            "result": work,
            "modules": state.get("modules", {}),
            "files": state.get("files", {}),
            "experiment": state.get("experiment", []),
        }
        stored.save_result(folder.path, student, _RESULT, saved)
        attempt = Attempt(
            stored.save_contents(folder.path, student, _rebuilt_files(folder.path, result, saved)),
            result.get("name", ""),
            result.get("source", "folder"),
            timestamp(),
            submitted=result.get("submitted"),
            serial=_serial(result.get("attachments", [])),
            marked_late=result.get("marked_late", False),
            is_rebuilt=True,
            ids=result.get("ids", []),
            attachments=result.get("attachments", []),
            partners=result.get("partners", []),
        )
        is_dropped, similar = student in old.left, result.get("similar", [])
        records[student] = Record(
            [attempt],
            is_dropped=is_dropped,
            was_missing=is_dropped,
            result=_RESULT,
            similar=similar,
        )
        if "total" in result:
            shown = cast(FinalResult, {"adjustments": [], **result})
            reported[Key("reported", student)] = snapshot(shown)
        if time := result.get("worksheet_time"):
            times.append(Change(Key("time", student), time, work_checksum(work)))
        elif time := result.get("replaced_time"):
            times.append(Change(Key("time", student), time))
    folder.save_class(old.settings, records)
    folder.ledger.note(reported | {Key("reported"): folder.decisions.value(SETTINGS)})
    folder.ledger.record(times, PROGRAM)


def _serial(attachments: list[str]) -> int | None:
    entries = recognise(attachments, lambda _: b"")[1].values()
    return max((entry.serial for entry in entries if entry.serial), default=None)


def _work(result: Old, state: Old, waived: tuple[str, ...]) -> GradedWork:
    documents = _DOCUMENT.findall(result["answers"].get("0", ""))
    answers = {
        n: _DOCUMENT.sub(r"[See the file \1.]", text) for n, text in result["answers"].items()
    }
    # A mark for other work was the first flag, and is now a hold.
    flags = [flag_in(text) for text in result["attention"][bool(result.get("outdated")) :]]
    parts = with_later_keys(result["parts"])
    started = [
        part["name"]
        for part in parts
        if any(
            c["status"] not in ("todo", "skipped") and c["id"] not in waived for c in part["checks"]
        )
    ]
    # Whatever looks like a file's name, since the names themselves were not kept.
    named = re.findall(r"[^\s:,]+\.\w{1,5}\b", " ".join(result["attention"]))
    named += re.findall(r"(?m)^\[Also, in (.*):\]$", "\n".join(answers.values()))
    named += [flag.subject for flag in flags if "." in flag.subject]
    kept = ("student", "score", "max_score", "notes", "protections", "code_checksum", "checksums")
    work = {
        **{key: result[key] for key in kept},
        "attention": [flag.text for flag in flags],
        "flags": [flag_as_json(flag) for flag in flags],
        "answers": answers,
        "parts": parts,
        "has_work": result.get("has_work", bool(started)),
        "started": started,
        "documents": result.get("documents", []),
        "document_checksums": sorted(found for _, found in documents),
        "file_names": [*(name for name, _ in documents), *state.get("files", {}).values(), *named],
        "lacks": [],
    }
    return cast(GradedWork, work)


def old_basis(key: Key, result: Old) -> str:
    """The checksum that a decision of this kind had, if it was given for this work."""
    answers = result["answers"]
    if key.kind == "flag":
        return checksum(result["code_checksum"], answers)
    if key.kind == "override":
        return str(result["code_checksum"])
    if key.kind == "days_late":
        words = sorted((number, text.split()) for number, text in answers.items())
        time = (result.get("submitted") or "")[:19]
        return checksum(result["code_checksum"], time, result.get("marked_late"), words)
    documents = sorted(found for _, found in _DOCUMENT.findall(answers.get("0", "")))
    return checksum(*(answers.get(key.subject) or answers.get("0", "")).split(), *documents)


# Those flags that were then worded otherwise than now.
_OLD_WORDING = {
    "refused": "the hand-in was refused: {0}",
    "long-module": "{subject} is over {0} kB, so not read",
    "data-limit": "{subject} is named in the code, but is past the limit for data files",
    "several-parts": "{subject} holds several parts, so a fault in one may cost the others",
    "answer-elsewhere": "question {subject} has no answer, but answer {0} may hold it",
    "numbered-lines": "the numbered lines of {subject} were taken as answers",
    "loose-text": "{subject} has text under no question; it is kept",
}


def flag_in(sentence: str) -> Flag:
    """The flag that is worded so. Where several fit, the one with the most words of its own."""

    templates = {name: kind.template for name, kind in KINDS.items()} | _OLD_WORDING

    def own_words(kind: str) -> int:
        return len(re.sub(r"\{\w+\}", "", templates[kind]))

    for kind in sorted(KINDS, key=own_words, reverse=True):
        pieces = string.Formatter().parse(templates[kind])
        pattern = "".join(
            re.escape(text) + (f"(?P<_{field}>.+?)" if field else "")
            for text, field, _, _ in pieces
        )
        is_too_loose = kind == "unreadable-file" and not re.match(r"\S+\.\w+ ", sentence)
        if not is_too_loose and (found := re.fullmatch(pattern, sentence, re.DOTALL)):
            fields = found.groupdict()
            subject = fields.pop("_subject", TESTS if kind.endswith("tests") else "")
            return Flag(kind, subject, tuple(fields[name] for name in sorted(fields)))
    return Flag("other", "", (sentence,))


def _rebuilt_files(out: Path, result: Old, saved: stored.Saved) -> Contents:
    """Enough to fill the gaps of a later attempt."""
    files, package = Files(), Assignment.load().package
    for module, source in saved["modules"].items():
        files.content[f"{package}/{module}.py"] = source.encode("utf-8", "replace")
    for number, text in saved["result"]["answers"].items():
        name = "answers.md" if number == "0" else f"q{number}.txt"
        files.content[name] = text.encode("utf-8", "replace")
    for name in result.get("documents", ()):
        if (path := out / "files" / result["page"] / name).is_file():
            files.content[name] = path.read_bytes()
    return Contents(files)
