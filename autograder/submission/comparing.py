"""Whether the code that was checked is the code that would be handed in."""

from collections.abc import Iterable

from autograder.common import syntax
from autograder.submission.model import Submission
from autograder.submission.started import is_started


def differing_modules(one: Submission, other: Submission, names: Iterable[str]) -> list[str]:
    """Comments and layout make no difference, and a starter is the same as nothing."""
    return [name for name in names if _meaning(one, name) != _meaning(other, name)]


def _meaning(submission: Submission, name: str) -> object:
    source = submission.modules.get(name, "")
    parts = submission.assignment.parts
    if name in parts and not is_started(parts[name], source):
        return ""
    tree = syntax.parse(source)
    return source.strip() if isinstance(tree, SyntaxError) else syntax.meaning(tree)
