"""What one student handed in, once it has been read."""

from dataclasses import dataclass, field

from autograder.assignment.folder import Assignment
from autograder.submission.flags import Flag
from autograder.submission.notebook import Evidence


@dataclass
class Submission:
    student: str
    assignment: Assignment = field(repr=False)  # The one that it was read as.
    modules: dict[str, str] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    answers: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    # Each file with work in it, after the module that it holds, or "answers" or "data".
    paths: list[tuple[str, str]] = field(default_factory=list)
    data: dict[str, bytes] = field(default_factory=dict)  # By their paths in the scratch folder.
    documents: dict[str, bytes] = field(default_factory=dict)  # Answers that we cannot read.
    answer_flags: list[Flag] = field(default_factory=list)  # For a course that asks questions.
    spares: dict[str, str] = field(default_factory=dict)  # Other code that defines a part.
    experiment: list[Evidence] = field(default_factory=list)
    release: dict[str, str] = field(default_factory=dict)  # By part: see release_record.py.

    def flag(self, kind: str, subject: str = "", *details: str) -> None:
        if (flag := Flag(kind, subject, details)) not in self.flags:
            self.flags.append(flag)

    @property
    def attention(self) -> list[str]:
        return [flag.text for flag in self.flags]

    @property
    def has_parts(self) -> bool:
        return any(part in self.modules for part in self.assignment.parts)
