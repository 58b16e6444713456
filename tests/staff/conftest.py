import pytest

from markers import grade_three_students


@pytest.fixture
def out(cardlab, tmp_path):
    return grade_three_students(cardlab, tmp_path)
