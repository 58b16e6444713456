"""The exam's rule, by which a student may count every ace as 1."""

from autograder.plugin import Failure, Lab, Plain, Student, probe


@probe
def scores_with_room(lab: Lab) -> list[Plain]:
    return [lab.plain(lab.get_score(lab.cards(hand))) for hand in ([1], [1, 5], [9, 1])]


def counts_aces_as_one(student: Student) -> bool:
    """Does the course allow that, and has this student chosen it?"""
    try:
        is_allowed = student.rule("aces_may_count_one")
        return is_allowed and student.recall(scores_with_room) == [1, 6, 10]
    except Failure:
        return False
