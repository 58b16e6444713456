"""course.toml: what is assigned, what it is worth, the limits and the deadline."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from datetime import date, datetime, time, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

from autograder.assignment.parts import PARTS, QUESTIONS, TESTED, TESTS, upstream
from autograder.common.errors import UsageError, suggestion
from autograder.common.text_files import parse_toml, read_text

FILE_NAME = "course.toml"
_SECTIONS = ("parts", "points", "marks", "rules", "limits", "deadline", "extensions")


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 2.0
    wait_seconds: float = 5.0
    submission_seconds: float = 22.0
    memory_mb: float = 256
    output_mb: float = 100
    file_mb: float = 10


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None
    zone: tzinfo | None = None
    percent_per_day: float = 0
    max_percent: float = 100
    grace_minutes: float = 0
    extensions: dict[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Course:
    title: str = "Blackjack lab"
    points: dict[str, float] = field(default_factory=lambda: {n: PARTS[n].points for n in PARTS})
    provided: tuple[str, ...] = ()
    written_points: float = 5
    seed: str = "cardlab"
    limits: Limits = Limits()
    deadline: Deadline = field(default_factory=Deadline)
    slip_credit: float = 0.5
    tests_points: float = 0
    aces_may_count_one: bool = False

    @property
    def assigned(self) -> list[str]:
        return list(self.points)

    @property
    def tested(self) -> list[str]:
        return [part for part in self.points if part in TESTED]

    @property
    def marked(self) -> dict[str, float]:
        """The points of all that `grade` marks: the parts, and perhaps the student's tests."""
        return self.points | ({TESTS: self.tests_points} if self.tests_points else {})

    @property
    def questions(self) -> tuple[int, ...]:
        return QUESTIONS if self.written_points else ()

    @property
    def has_experiment(self) -> bool:
        return self.includes("reader", "simple_shuffle", "fisher_yates", "game")

    def includes(self, *parts: str) -> bool:
        return all(part in self.points or part in self.provided for part in parts)


class Settings(NamedTuple):
    course: Course
    text: str = ""
    path: Path | None = None


def find_course(given: Path | None, *folders: Path) -> Course:
    return read_settings(given, *folders).course


def read_settings(given: Path | None, *folders: Path) -> Settings:
    """From the file that was named, or the first course.toml in these folders, or the defaults."""
    found = (folder / FILE_NAME for folder in folders if (folder / FILE_NAME).is_file())
    if (path := given or next(found, None)) is None:
        return Settings(Course())
    try:
        text = read_text(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    return Settings(parse_course(text, str(path)), text, path.resolve())


def parse_course(text: str, name: str) -> Course:
    try:
        return _course(_in_lower_case(parse_toml(text)))
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def _in_lower_case(table: dict[str, Any]) -> dict[str, Any]:
    """Settings may be typed in any letter case. Students' names stay as they are."""
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if (name := key.lower()) in lowered:
            raise ValueError(f"{name} is set twice.")
        is_section = isinstance(value, dict) and name != "extensions"
        lowered[name] = _in_lower_case(value) if is_section else value
    return lowered


def _course(table: dict[str, Any]) -> Course:
    _only_keys(table, "", ("title", "seed", *_SECTIONS))
    parts = _section(table, "parts", ("assigned", "provided"))
    provided = _part_names(parts, "provided", [])
    assigned = _part_names(parts, "assigned", [name for name in PARTS if name not in provided])
    if not assigned:
        raise ValueError("parts.assigned leaves nothing to do.")
    for name in (*assigned, *provided):
        if name in assigned and name in provided:
            raise ValueError(f"{name} is in both parts.assigned and parts.provided.")
        if missing := [need for need in upstream(name) if need not in assigned + provided]:
            raise ValueError(f"{name} needs {', '.join(missing)}: add to assigned or provided.")

    points = _numbers(table, "points", (*PARTS, "written", TESTS))
    if unused := [name for name in points if name not in (*assigned, "written", TESTS)]:
        raise ValueError(f"points.{unused[0]} is set, but that part is not assigned.")
    if points.get(TESTS) and not {*assigned} & {*TESTED}:
        raise ValueError(f"points.tests needs one of these to be assigned: {', '.join(TESTED)}.")
    low_aces = _section(table, "rules", ["aces_may_count_one"]).get("aces_may_count_one", False)
    if not isinstance(low_aces, bool):
        raise ValueError("rules.aces_may_count_one must be true or false, without quotes.")
    limits = _numbers(table, "limits", [limit.name for limit in fields(Limits)])
    if zeros := [name for name, value in limits.items() if value == 0]:
        raise ValueError(f"limits.{zeros[0]} must be above 0.")
    for key, kinds in (("title", (str,)), ("seed", (str, int))):
        if key in table and type(table[key]) not in kinds:
            raise ValueError(f"{key} must be text, in quotes.")

    slip_credit = _numbers(table, "marks", ["slip_credit"]).get("slip_credit", Course.slip_credit)
    if slip_credit > 1:
        raise ValueError("marks.slip_credit is a share, from 0 to 1.")

    # The questions are about the two stack shuffles.
    asks_questions = {"simple_shuffle", "fisher_yates", "reader", "game"} <= {*assigned, *provided}
    return Course(
        title=table.get("title", Course.title),
        points={name: points.get(name, PARTS[name].points) for name in assigned},
        provided=tuple(provided),
        written_points=points.get("written", Course.written_points if asks_questions else 0),
        seed=str(table.get("seed", Course.seed)),
        limits=Limits(**limits),
        deadline=_deadline(table),
        slip_credit=slip_credit,
        tests_points=points.get(TESTS, 0),
        aces_may_count_one=low_aces,
    )


def _deadline(table: dict[str, Any]) -> Deadline:
    penalties = ("percent_per_day", "max_percent", "grace_minutes")
    section = _section(table, "deadline", ("due", "time_zone", *penalties))
    numbers = {key: _number(section[key], f"deadline.{key}") for key in penalties if key in section}
    for key in ("percent_per_day", "max_percent"):
        if numbers.get(key, 0) > 100:
            raise ValueError(f"deadline.{key} cannot be above 100.")
    extensions = _section(table, "extensions", None)
    if "due" not in section and (numbers or extensions):
        raise ValueError("A late penalty or an extension needs deadline.due.")
    zone = _zone(section["time_zone"]) if "time_zone" in section else None
    due = _moment(section["due"], zone, "deadline.due") if "due" in section else None
    zone = zone or (due.tzinfo if due else None)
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


def _part_names(section: dict[str, Any], key: str, default: list[str]) -> list[str]:
    names = section.get(key, default)
    if not isinstance(names, list):
        raise ValueError(f'parts.{key} must be a list, such as ["card", "scoring"].')
    names = [str(name).strip().lower() for name in names]
    for name in names:
        if name not in PARTS:
            raise ValueError(f"parts.{key} has no part {name!r}. {suggestion(name, PARTS)}")
    return [name for name in PARTS if name in names]
