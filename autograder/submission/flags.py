"""Reasons for a person to look at a hand-in. A flag is data, and `text` words it last."""

from enum import Enum
from typing import NamedTuple


class Risk(Enum):
    """When a flag may have cost marks. Only then does it keep a total from being exported."""

    NONE = "never"
    PART = "if the part that is its subject lost marks"
    CHECKS = "if any check lost marks"
    MISSING = "if any check lost marks, or a question has no answer"
    ALWAYS = "always, as the mark may be another student's"


class Kind(NamedTuple):
    template: str  # {subject} is the flag's subject, and {0}, {1} and so on are its details.
    risk: Risk
    tells_student: bool = False


KINDS = {
    # Whose the hand-in is, and when it came.
    "same-id": Kind("two hand-ins have the id {subject}", Risk.ALWAYS),
    "other-name": Kind("an earlier attempt with this id came under another name", Risk.ALWAYS),
    "older-download": Kind(
        "this replaced work from a newer file, so it may be an earlier attempt. To go back, "
        "grade the other one with --replace",
        Risk.ALWAYS,
    ),
    "unknown-sender": Kind("its name is not in {subject}'s pattern: whose is it?", Risk.NONE),
    "several-students": Kind("this may be several students' work: it holds {0}", Risk.MISSING),
    "unordered-attempts": Kind(
        "its attempts have dates that cannot be read, so all were used", Risk.CHECKS
    ),
    "unreadable-date": Kind("its date cannot be read, so lateness is unknown: {0}", Risk.NONE),
    # Its files.
    "refused": Kind("the hand-in was not accepted: {0}", Risk.MISSING, True),
    "no-files": Kind("no files were found", Risk.MISSING, True),
    "no-code": Kind("no code was found, only {0}", Risk.MISSING, True),
    "long-module": Kind(
        "{subject} was not read, because it is larger than {0} kB", Risk.CHECKS, True
    ),
    "data-limit": Kind(
        "the code names {subject}, but it was not used: the data files are too large or too many",
        Risk.CHECKS,
        True,
    ),
    "unreadable-file": Kind("{subject} {0}", Risk.MISSING, True),
    "other-copy": Kind("{subject}: {0} was graded, and differs from {1}", Risk.PART, True),
    "other-tests": Kind("{0}: {1} was used, and differs from {2}", Risk.PART, True),
    "unused-copy": Kind("{subject}: {0} was graded, but {1} also defines {2}", Risk.PART, True),
    "several-parts": Kind(
        "{subject} holds several parts, so a mistake in one part may lose marks in the others too",
        Risk.CHECKS,
        True,
    ),
    "unused-code": Kind("no work was found for {0}, but {subject} has unused code", Risk.CHECKS),
    # Its answers. A marker sees most of these beside the question.
    "two-answers": Kind(
        "question {subject} has two different answers; both are kept", Risk.NONE, True
    ),
    "answer-elsewhere": Kind(
        "question {subject} has no answer, but its answer may be inside answer {0}",
        Risk.MISSING,
        True,
    ),
    "numbered-lines": Kind("the numbered lines of {subject} were used as answers", Risk.NONE, True),
    "document": Kind(
        "{subject} may hold written answers, so a person must open it", Risk.NONE, True
    ),
    "loose-text": Kind(
        "{subject} has text that is not under any question; that text is kept", Risk.NONE, True
    ),
    # Its run. A failure of the grader holds the total in any case.
    "grader-failed": Kind("the grader failed on some checks, so this mark is not final", Risk.NONE),
    "forbidden-in-retry": Kind("the code tried to do something forbidden, in a retry", Risk.CHECKS),
    "forbidden-in-tests": Kind("the tests for {0} tried to do something forbidden", Risk.PART),
    "forbidden": Kind("the code tried to {0}", Risk.CHECKS),
    "out-of-time": Kind(
        "{subject} used up its time, so some of its checks were not run", Risk.PART
    ),
    "other-rules": Kind("{subject} was written for a release with other rules{0}", Risk.PART, True),
    "other-interface": Kind(
        "{subject} may be written to another interface: it has no {0}", Risk.PART
    ),
    "newer-syntax": Kind("{subject} may need Python {0}, and was graded on {1}: {2}", Risk.PART),
    "missing-resource": Kind(
        "{subject} may need a package, a file or a newer version than {0}: {1}", Risk.PART
    ),
    "sandbox-lacks": Kind(
        "{subject} may need a package or a file, or something that the sandbox lacks: {0}",
        Risk.PART,
    ),
    "broken-insides": Kind(
        "{subject} may fail only because it uses the insides of a broken {0}", Risk.PART
    ),
    # From a folder that was graded when flags were stored only as sentences.
    "other": Kind("{0}", Risk.CHECKS),
}
NO_CODE = ("no-files", "no-code")


class Flag(NamedTuple):
    kind: str
    subject: str = ""  # The part, file or question that it is about.
    details: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return KINDS[self.kind].template.format(*self.details, subject=self.subject)

    @property
    def tells_student(self) -> bool:
        return KINDS[self.kind].tells_student
