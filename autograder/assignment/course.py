"""Reads and checks course.toml."""

import math
from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import date, datetime, time, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

from autograder.assignment import description
from autograder.assignment.folder import Assignment
from autograder.assignment.parts import TESTS, WRITTEN
from autograder.assignment.settings import Course as Course
from autograder.assignment.settings import Deadline as Deadline
from autograder.assignment.settings import Limits as Limits
from autograder.assignment.settings import Stage
from autograder.common.errors import UsageError, suggestion
from autograder.common.installation import DEFAULT_ASSIGNMENT, IS_STAFF
from autograder.common.text_files import parse_toml, read_text

FILE_NAME = "course.toml"
_SECTIONS = ("parts", "points", "marks", "rules", "limits", "deadline", "extensions", "groups")


class Settings(NamedTuple):
    course: Course
    text: str = ""
    path: Path | None = None


def default_course(assignment: Assignment) -> Course:
    """The whole assignment, with no course.toml."""
    return _course({}, assignment)


def read_settings(given: Path | None, *folders: Path, otherwise: Path | None = None) -> Settings:
    """The settings in the named file, or in the first course.toml in these folders, or the
    defaults.

    `otherwise` is the assignment's folder if neither that file nor the current folder gives one.
    """
    path = given or first_course_file(*folders)
    text = text_of(path) if path else ""
    assignment = Assignment.load(_assignment_folder(path, text, otherwise or DEFAULT_ASSIGNMENT))
    return Settings(parse_course(text, str(path), assignment), text, path and path.resolve())


def first_course_file(*folders: Path) -> Path | None:
    return next((each / FILE_NAME for each in folders if (each / FILE_NAME).is_file()), None)


def text_of(path: Path) -> str:
    try:
        return read_text(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _assignment_folder(path: Path | None, text: str, otherwise: Path) -> Path:
    if not IS_STAFF:
        return DEFAULT_ASSIGNMENT
    named = _table(text, str(path)).get("assignment")
    if path and named is not None:
        if not isinstance(named, str):
            raise UsageError(f"{path}: assignment must be a folder's name, in quotes.")
        return path.parent / named.replace("\\", "/")
    nearby = [path.parent, Path.cwd()] if path else [Path.cwd()]
    return next((each for each in nearby if (each / description.FILE_NAME).is_file()), otherwise)


def parse_course(text: str, name: str, assignment: Assignment) -> Course:
    try:
        return _course(_table(text, name), assignment)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def _table(text: str, name: str) -> dict[str, Any]:
    try:
        return _in_lower_case(parse_toml(text))
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def _in_lower_case(table: dict[str, Any]) -> dict[str, Any]:
    """Settings may be typed in any letter case. Students' names stay as they are."""
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if (name := key.lower()) in lowered:
            raise ValueError(f"{name} is set twice.")
        is_section = isinstance(value, dict) and name not in ("extensions", "groups")
        lowered[name] = _in_lower_case(value) if is_section else value
    return lowered


def _course(table: dict[str, Any], assignment: Assignment) -> Course:
    _only_keys(table, "", ("assignment", "title", "seed", "stage", *_SECTIONS))
    parts, known = _section(table, "parts", ("assigned", "provided")), list(assignment.parts)
    provided = _part_names(parts, "provided", [], known)
    assigned = _part_names(parts, "assigned", [p for p in known if p not in provided], known)
    if not assigned:
        raise ValueError("parts.assigned leaves nothing to do.")
    present = assigned + provided
    for name in present:
        if name in assigned and name in provided:
            raise ValueError(f"{name} is in both parts.assigned and parts.provided.")
        if missing := [need for need in assignment.with_upstream(name) if need not in present]:
            raise ValueError(f"{name} needs {', '.join(missing)}: add to assigned or provided.")

    points = _numbers(table, "points", (*known, WRITTEN, TESTS))
    if unused := [name for name in points if name not in (*assigned, WRITTEN, TESTS)]:
        raise ValueError(f"points.{unused[0]} is set, but that part is not assigned.")
    if points.get(TESTS) and not {*assigned} & {*assignment.tested}:
        tested = ", ".join(assignment.tested) or "a part with a file in lesson/my_tests/"
        raise ValueError(f"points.tests needs one of these to be assigned: {tested}.")
    rules = assignment.description.rules | _section(table, "rules", assignment.description.rules)
    for name, value in rules.items():
        if not isinstance(value, bool):
            raise ValueError(f"rules.{name} must be true or false, without quotes.")
    limits = _numbers(table, "limits", [limit.name for limit in fields(Limits)])
    if zeros := [name for name, value in limits.items() if value == 0]:
        raise ValueError(f"limits.{zeros[0]} must be above 0.")
    for key, kinds in (("title", (str,)), ("seed", (str, int))):
        if key in table and type(table[key]) not in kinds:
            raise ValueError(f"{key} must be text, in quotes.")

    marks = _section(table, "marks", ("slip_credit", "waived"))
    slip_credit = _number(marks.get("slip_credit", Course.slip_credit), "marks.slip_credit")
    if slip_credit > 1:
        raise ValueError("marks.slip_credit is a share, from 0 to 1.")

    course = Course(
        assignment,
        title=table.get("title", assignment.title),
        points={name: points.get(name, assignment.parts[name].points) for name in assigned},
        provided=tuple(provided),
        question_points=_question_points(assignment, points.get(WRITTEN), present),
        seed=str(table["seed"]) if "seed" in table else None,
        limits=Limits(**limits),
        deadline=_deadline(table),
        slip_credit=slip_credit,
        tests_points=points.get(TESTS, 0),
        rules=rules,
        waived=tuple(name.lower() for name in _texts(marks.get("waived", []), "marks.waived")),
        groups=_groups(_section(table, "groups", None)),
    )
    return replace(course, stages=_stages(table.get("stage", []), course))


def _question_points(
    assignment: Assignment, for_each: float | None, parts: list[str]
) -> dict[int, float]:
    if for_each is not None:
        return dict.fromkeys(assignment.questions, for_each) if for_each else {}
    if not {*assignment.description.questions.needs} <= {*parts}:
        return {}
    return {number: each.points for number, each in assignment.questions.items()}


def _texts(values: Any, key: str) -> list[str]:
    if not isinstance(values, list) or not all(type(each) in (str, int) for each in values):
        raise ValueError(f'{key} must be a list, such as ["one", "two"].')
    return list(dict.fromkeys(str(each).strip() for each in values))


def _groups(section: dict[str, Any]) -> dict[str, tuple[str, ...]]:
    groups = {name: tuple(_texts(members, f"groups.{name}")) for name, members in section.items()}
    group_of: dict[str, str] = {}
    for name, members in groups.items():
        if not members or not all(members):
            raise ValueError(f"groups.{name} must list the gradebook id of each member.")
        for member in members:
            if (other := group_of.setdefault(member.casefold(), name)) != name:
                raise ValueError(f"{member} is in two groups: {other} and {name}.")
    return groups


def _stages(tables: Any, course: Course) -> tuple[Stage, ...]:
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise ValueError("Each stage is a section of its own, written [[stage]].")
    known, stages = list(course.marked), list[Stage]()
    if course.questions:
        known.append(WRITTEN)
    for table in map(_in_lower_case, tables):
        _only_keys(table, "stage.", ("name", "parts", "due", "extensions"))
        name = str(table.get("name", "")).strip()
        if not name or name.casefold() in (each.name.casefold() for each in stages):
            raise ValueError("Each [[stage]] needs a name of its own.")
        parts = [part.lower() for part in _texts(table.get("parts"), f"The parts of {name}")]
        if unknown := [part for part in parts or [""] if part not in known]:
            advice = suggestion(unknown[0], known)
            raise ValueError(f"The stage {name} has no assigned part {unknown[0]!r}. {advice}")
        zone, due = course.deadline.zone, course.deadline.due
        due = _moment(table["due"], zone, f"The due date of {name}") if "due" in table else due
        own = _section(table, "extensions", None)
        zone = zone or (due.tzinfo if due else None)
        extended = {who: _moment(when, zone, f"extensions.{who}") for who, when in own.items()}
        stages.append(Stage(name, tuple(each for each in known if each in parts), due, extended))
    if stages:  # These go with the last stage, unless one names them.
        named = {part for stage in stages for part in stage.parts}
        rest = [each for each in (TESTS, WRITTEN) if each in known and each not in named]
        stages[-1] = replace(stages[-1], parts=(*stages[-1].parts, *rest))
    first = min((stage.due for stage in stages if stage.due), default=None)
    for who, until in course.deadline.extensions.items():
        if first and until < first:
            raise ValueError(f"extensions.{who} is earlier than the due date of every stage.")
    return tuple(_with_extensions(stage, stages, course.deadline) for stage in stages)


def _with_extensions(stage: Stage, stages: list[Stage], deadline: Deadline) -> Stage:
    """One of the course's own extends the last stage that was due before it."""

    def last_due_before(moment: datetime) -> datetime | None:
        return max((each.due for each in stages if each.due and each.due <= moment), default=None)

    shared = {w: at for w, at in deadline.extensions.items() if last_due_before(at) == stage.due}
    return replace(stage, extensions=shared | stage.extensions if stage.due else {})


def _deadline(table: dict[str, Any]) -> Deadline:
    penalties = ("percent_per_day", "max_percent", "grace_minutes")
    section = _section(table, "deadline", ("due", "time_zone", *penalties))
    numbers = {key: _number(section[key], f"deadline.{key}") for key in penalties if key in section}
    for key in ("percent_per_day", "max_percent"):
        if numbers.get(key, 0) > 100:
            raise ValueError(f"deadline.{key} cannot be above 100.")
    extensions = _section(table, "extensions", None)
    staged = table.get("stage") if isinstance(table.get("stage"), list) else []
    dues = [
        v
        for each in staged or ()
        if isinstance(each, dict)
        for k, v in each.items()
        if k.lower() == "due"
    ]
    if "due" not in section and not dues and (numbers or extensions):
        raise ValueError("A late penalty or an extension needs deadline.due.")
    zone = _zone(section["time_zone"]) if "time_zone" in section else None
    due = _moment(section["due"], zone, "deadline.due") if "due" in section else None
    zone = zone or (due.tzinfo if due else getattr(dues[0], "tzinfo", None) if dues else None)
    extended = {who: _moment(when, zone, f"extensions.{who}") for who, when in extensions.items()}
    return Deadline(due, zone, extensions=extended, **numbers)


def _zone(name: Any) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    try:
        return ZoneInfo(name)
    except (KeyError, OSError, TypeError, ValueError):
        advice = suggestion(str(name), sorted(available_timezones()))
        advice = advice if advice.startswith("Did") else 'Write it like "Europe/Paris".'
        raise ValueError(f"deadline.time_zone {name!r} is not known. {advice}") from None


def _moment(value: Any, zone: tzinfo | None, key: str) -> datetime:
    try:
        if isinstance(value, str):
            text = value.replace("Z", "+00:00")
            value = datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)
        if not isinstance(value, datetime):
            value = datetime.combine(value, time(23, 59, 59))
    except (TypeError, ValueError):
        raise ValueError(f"{key} must be a date and time, such as 2027-03-02 23:59:00.") from None
    if value.tzinfo is None and zone is None:
        raise ValueError(f"{key} has no time zone: set deadline.time_zone.")
    return value if value.tzinfo else value.replace(tzinfo=zone)


def _section(table: dict[str, Any], name: str, keys: Iterable[str] | None) -> dict[str, Any]:
    section = table.get(name, {})
    if not isinstance(section, dict):
        raise ValueError(f"{name} must be a section, written [{name}].")
    if keys is not None:
        _only_keys(section, f"{name}.", tuple(keys))
    return section


def _only_keys(table: dict[str, Any], prefix: str, keys: tuple[str, ...]) -> None:
    for key in table:
        if key not in keys:
            raise ValueError(f"{prefix}{key} is not a setting. {suggestion(key, keys)}")


def _numbers(table: dict[str, Any], name: str, keys: Iterable[str]) -> dict[str, float]:
    section = _section(table, name, keys)
    return {key: _number(value, f"{name}.{key}") for key, value in section.items()}


def _number(value: Any, key: str) -> float:
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise ValueError(f"{key} must be a number, 0 or more, not {value!r}.")
    return value


def _part_names(
    section: dict[str, Any], key: str, default: list[str], known: list[str]
) -> list[str]:
    names = section.get(key, default)
    if not isinstance(names, list):
        raise ValueError(f'parts.{key} must be a list, such as ["{known[0]}"].')
    names = [str(name).strip().lower() for name in names]
    for name in names:
        if name not in known:
            raise ValueError(f"parts.{key} has no part {name!r}. {suggestion(name, known)}")
    return [name for name in known if name in names]
