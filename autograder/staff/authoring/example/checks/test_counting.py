"""Each text is run on the student's code and on the solution, and the two must agree."""

from autograder.plugin import points


@points(1)
def test_count(student):
    """Words are counted, however many spaces lie between them"""
    student.same_as_solution("count_words('to be')", "count_words(' a  b ')", "count_words('')")


@points(2)
def test_longest(student):
    """The first of the longest words is returned"""
    # These come from cases/counting.py. Grading also tries others, which students have not seen.
    student.same_as_solution(*(f"longest_word({text!r})" for text in student.cases("texts")))


@points(1)
def test_no_words(student):
    """A text with no words has no longest word"""
    student.same_as_solution("longest_word('')", "longest_word('  ')")
