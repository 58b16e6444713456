"""Sorts a class, as it came, into one hand-in for each student. Nothing in it is changed."""

from autograder.staff.intake.grouping import HandIn, find_hand_ins, read_submission
from autograder.staff.intake.listing import open_class

__all__ = ["HandIn", "find_hand_ins", "open_class", "read_submission"]
