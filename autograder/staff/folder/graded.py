"""An open graded folder: the class, its settings and its ledger."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from autograder.assignment.course import Course, Settings, parse_course
from autograder.assignment.description import FILE_NAME
from autograder.assignment.folder import Assignment
from autograder.common.errors import UsageError
from autograder.common.text_files import write_atomically
from autograder.staff import identity
from autograder.staff.folder import stored
from autograder.staff.folder.attempts import Record
from autograder.staff.ledger.actions import Key
from autograder.staff.ledger.store import Ledger
from autograder.staff.marks.final import ClassRules, Final, class_rules, final_marks
from autograder.staff.marks.holds import WITH_EARLIER_WORK
from autograder.staff.marks.results import AutoResult, GradedWork
from autograder.staff.marks.rubric import starting_items
from autograder.submission.flags import Flag
from autograder.wording.results import flag_as_json, flag_from_json

RESULTS = "results.json"
SETTINGS = Key("settings")


class GradedFolder:
    def __init__(self, path: Path, ledger: Ledger) -> None:
        self.path, self.ledger, self.decisions = path, ledger, ledger.decisions
        self._loaded: dict[str, tuple[str, GradedWork]] = {}  # By student, with the file's name.
        self._assignments: dict[str | None, Assignment] = {}  # By the folder of our copy.

    @property
    def has_class(self) -> bool:
        return self.decisions.value(SETTINGS) is not None

    @property
    def settings(self) -> Settings:
        """As they were at the last `grade`, so that later commands work to the same rules."""
        kept = self.decisions.value(SETTINGS)
        # The first is right if the whole course folder was moved or copied.
        paths = [(self.path / at).resolve() for at in (kept["path_from_here"], kept["path"]) if at]
        source = next(filter(Path.is_file, paths), paths[-1] if paths else None)
        return Settings(self.course_in(kept), kept["text"], source)

    @property
    def assignment_folder(self) -> Path | None:
        """The one that was last graded with, or our copy if that has gone. None for the default."""
        kept = self.decisions.value(SETTINGS)
        if not kept or not kept.get("assignment"):
            return None
        original = Path(kept["assignment_folder"])
        return original if (original / FILE_NAME).is_file() else self.path / kept["assignment"]

    def course_in(self, kept: Mapping[str, Any]) -> Course:
        copy = kept.get("assignment")
        if copy not in self._assignments:
            self._assignments[copy] = (
                Assignment.load(self.path / copy) if copy else Assignment.load()
            )
        course = parse_course(kept["text"], "The stored settings", self._assignments[copy])
        return replace(course.at_stage(kept["stage"]), seed=kept["seed"])

    def _keep_a_copy(self, assignment: Assignment) -> dict[str, str]:
        """So that marking works on any machine, and follows no edit until the next `grade`."""
        if assignment.is_default:
            return {}
        copy = f"assignment/{assignment.fingerprint}"
        for name, data in assignment.contents().items():
            if not (self.path / copy / name).is_file():
                write_atomically(self.path / copy / name, data)
        return {"assignment": copy, "assignment_folder": str(assignment.folder)}

    def save_class(self, settings: Settings, records: Mapping[str, Record]) -> None:
        """In one step, so that a run that is stopped leaves the class as it was."""
        course, text, path = settings
        kept = {
            "text": text,
            "path": path and str(path),
            "path_from_here": None,
            "stage": course.stage and course.stage.name,
            "seed": course.seed,
            **self._keep_a_copy(course.assignment),
        }
        if path:
            with suppress(ValueError):  # Windows has no path from one drive to another.
                kept["path_from_here"] = Path(os.path.relpath(path, self.path.resolve())).as_posix()
        facts = {Key("hand_in", student): record.as_json() for student, record in records.items()}
        self.ledger.note({SETTINGS: kept, **facts})
        self.ledger.add(starting_items(self.decisions, course))

    def records(self) -> dict[str, Record]:
        """Of everyone who was ever graded here, in the order of their ids."""
        kept = {s: self.decisions.value(Key("hand_in", s)) for s in self.decisions.students}
        return {student: Record.from_json(value) for student, value in kept.items() if value}

    def results(self) -> list[AutoResult]:
        """Of the students who are in the class."""
        results = []
        for student, record in self.records().items():
            if not record.is_dropped:
                results.append(self.result_of(student, record) or self._refuse(student))
        return results

    def result_of(self, student: str, record: Record) -> AutoResult | None:
        name = self._result_file(student, record)
        if self._loaded.get(student, ("",))[0] != name:
            if (saved := stored.load_result(self.path, student, name)) is None:
                return None
            self._loaded[student] = name, saved["result"]
        return _described(self._loaded[student][1], record)

    def work_of(self, student: str) -> stored.Saved:
        record = Record.from_json(self.decisions.value(Key("hand_in", student)))
        saved = stored.load_result(self.path, student, self._result_file(student, record))
        return saved or self._refuse(student)

    def finals(self) -> list[Final]:
        return final_marks(self.results(), self.decisions, self.settings.course)

    def rules(self) -> ClassRules:
        return class_rules(self.results(), self.decisions, self.settings.course)

    def _result_file(self, student: str, record: Record) -> str:
        chosen = self.decisions.value(Key("use_earlier", student, _path_of(student, record)))
        return (chosen == WITH_EARLIER_WORK and record.result_with_earlier) or record.result

    def _refuse(self, student: str) -> NoReturn:
        raise UsageError(
            f"The result of {student} has gone from {self.path / stored.FOLDER}. "
            f"To make it again, run: cardlab grade DOWNLOAD --out {self.path}"
        )


def _path_of(student: str, record: Record, place: int = -1) -> str:
    return f"{stored.FOLDER}/{identity.page_name(student)}/{record.attempts[place].file}"


def _described(work: GradedWork, record: Record) -> AutoResult:
    student, attempt = work["student"], record.attempts[-1]
    flags = [flag_from_json(flag) for flag in (*work["flags"], *attempt.flags)]
    names = [each.name for each in record.attempts if each.source == attempt.source]
    names = [name for name in names if name not in ("", identity.ANONYMOUS)][-2:]
    if len(set(names)) > 1 and not identity.similar_name(*names):
        flags.append(Flag("other-name"))
    if any(attempt.may_be_before(each) for each in record.attempts[:-1]):
        flags.append(Flag("older-download"))
    count = sum(not each.is_rebuilt for each in record.attempts)
    notes = [f"the latest of {count} attempts was graded"] if count > 1 else []
    return {
        **work,
        "notes": [*notes, *work["notes"]],
        "flags": [flag_as_json(flag) for flag in flags],
        "attention": [flag.text for flag in flags],
        "name": attempt.name,
        "page": identity.page_name(student),
        "source": attempt.source,
        "submitted": attempt.submitted,
        "marked_late": attempt.marked_late,
        "sent_by_hand": attempt.sent_by_hand,
        "ids": attempt.ids,
        "attachments": attempt.attachments,
        "partners": attempt.partners,
        "attempts": [
            {
                "file": _path_of(student, record, place),
                "submitted": each.submitted,
                "received": each.received,
            }
            for place, each in enumerate(record.attempts)
        ],
        "similar": record.similar,
    }
