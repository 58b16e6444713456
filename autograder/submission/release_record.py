"""Which release a hand-in was written for, as a fingerprint of each part's rules.

The record is a file in the kit and in the zip that is handed in, and is also in each notebook.
"""

import json
from typing import Any

from autograder.assignment.course import Course

FILE_NAME, _FORMAT = "cardlab-release.json", 1


def record_of(course: Course) -> dict[str, Any]:
    rules = course.assignment.table("rules")
    chosen = "".join(f" {name}" for name in sorted(course.rules) if course.rules[name])
    return {"format": _FORMAT, "rules": {part: rules[part] + chosen for part in course.assigned}}


def as_file(record: dict[str, Any]) -> bytes:
    return (json.dumps(record, indent=1) + "\n").encode()


def rules_in(record: Any) -> dict[str, str]:
    """Empty for anything that is no record, since a student may have changed it."""
    rules = record.get("rules") if isinstance(record, dict) else None
    return {part: str(each) for part, each in rules.items()} if isinstance(rules, dict) else {}


def rules_in_file(data: bytes | None) -> dict[str, str]:
    try:
        return rules_in(json.loads(data or b""))
    except (ValueError, RecursionError):
        return {}
