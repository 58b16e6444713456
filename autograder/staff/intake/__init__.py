"""Sorts a class, as it came, into one hand-in for each student. Nothing in it is changed."""

from autograder.staff.intake.grouping import find_hand_ins
from autograder.staff.intake.hand_in import Contents, HandIn, read_contents, submission_in

__all__ = ["Contents", "HandIn", "find_hand_ins", "read_contents", "submission_in"]
