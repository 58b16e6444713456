"""The reasons why a total is not final. A hold is data, and is worded last."""

from typing import NamedTuple

from autograder.staff.ledger.actions import Key

_ON_THE_PAGE = "Settle it under Held, in: cardlab mark {folder}"

WITH_EARLIER_WORK = "with the earlier work"  # One value of the decision "use_earlier".


class Kind(NamedTuple):
    title: str
    template: str  # {0}, {1} and so on are the hold's details, and {what} is the decision in doubt.
    step: str = _ON_THE_PAGE  # The one step that settles it.


KINDS = {
    "grader-failed": Kind(
        "The grader failed",
        "the grader failed on {0}",
        "Run `cardlab grade` again. If it fails again, set those parts' marks on the marking page.",
    ),
    "nothing-started": Kind("No part is started", "no part is started{0}"),
    "missing-parts": Kind(
        "A resubmission lacks earlier work", "this attempt lacks {0}, which an earlier one had"
    ),
    "flag": Kind("A flag may have cost marks", "{0}"),
    "clash": Kind("Markers disagree", "{0} marked {what} differently"),
    "emptied-cell": Kind(
        "A mark has gone from a sheet", "{0} gave {1} for {what}, and now has nothing there"
    ),
    "changed-work": Kind(
        "The work has changed since it was marked", "{0} has changed since {what} was entered"
    ),
    "changed-points": Kind(
        "The points have changed since a mark was typed",
        "{what} was entered as {0} when it was out of other points",
    ),
    "removed-item": Kind(
        "A rubric item was removed", "an item given for {what} was removed meanwhile"
    ),
    "override-and-adjustment": Kind(
        "An override and a part's mark disagree",
        "the override is {0}, but the parts' marks add up to {1}",
    ),
    "stray-row": Kind(
        "A row of marks matches nobody", "{0} has marks for “{1}”, who may be this student"
    ),
    "draft": Kind("Moodle calls it a draft", "Moodle calls this work a draft"),
    "newer-work": Kind(
        "Moodle has a newer hand-in",
        "the worksheet says that they handed in again after this was graded",
        "Download the hand-ins again, and run: cardlab grade DOWNLOAD --out {folder}",
    ),
    "no-worksheet": Kind(
        "Moodle's time is not known yet",
        "the time of this work is in Moodle's grading worksheet",
        "Download the worksheet now, and run: cardlab export {folder} --gradebook FILE",
    ),
    "two-times": Kind(
        "Moodle gave two times for the same work",
        "worksheets gave both {0} and {1}. If there is a newer hand-in, grade it",
    ),
    "no-time": Kind("Perhaps late, with no time", "{0}"),
    "part-of-a-day": Kind(
        "An extension ends during the last late day",
        "days_late is {0}, so with the extension this is {1} or {2} days late",
    ),
    "unread-extension": Kind(
        "Moodle's extension cannot be read", "this is late, but the worksheet says “{0}”"
    ),
    "stray-extension": Kind(
        "An extension may be this student's",
        "this is late, but the extension for “{0}” may be meant for it",
    ),
    "unmarked": Kind(
        "Answers are not marked yet",
        "not marked yet: question {0}",
        "Mark them in: cardlab mark {folder}",
    ),
}
# The kinds that are about a mark given by hand.
DOUBTS = (
    "clash", "emptied-cell", "changed-work", "changed-points", "removed-item",
    "override-and-adjustment",
)  # fmt: skip
# The kinds of decision that are made only to settle a hold.
SETTLING = ("accepted", "use_earlier", "days_late", "extension", "row")
_LABELS = {
    "answer": "question {}",
    "answer_comment": "the comment on question {}",
    "adjustment": "the mark for {}",
    "line": "a comment on a line",
    "rubric": "a rubric item",
    "override": "the override",
    "comment": "the comment",
    "days_late": "the days late",
    "gradebook_id": "the gradebook id",
    "time": "the time of the hand-in",
    "flag": "a flag",
    "accepted": "a reason to hold the total",
    "use_earlier": "the choice of attempts",
    "extension": "the owner of an extension",
    "row": "the owner of a row of marks",
}


class Hold(NamedTuple):
    kind: str
    key: Key  # The decision that is in doubt, or that would settle it.
    details: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return KINDS[self.kind].template.format(*self.details, what=label_of(self.key))


def label_of(key: Key) -> str:
    return _LABELS[key.kind].format(key.subject)
