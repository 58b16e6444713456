"""The tests that a student wrote, among the modules that they handed in."""

import ast

from autograder.assignment.folder import Assignment
from autograder.assignment.lessons import example_test
from autograder.common import syntax
from autograder.submission.model import Submission


def is_untouched_example(assignment: Assignment, module: str, source: str) -> bool:
    part = module.removeprefix("test_")
    if part == module or part not in assignment.tested:
        return False
    if isinstance(tree := syntax.parse(source), SyntaxError):
        return False
    return syntax.meaning(tree) == syntax.meaning(ast.parse(example_test(assignment, part)))


def own_tests(submission: Submission) -> dict[str, str]:
    """Test modules with any work in them."""
    return {
        name: source
        for name, source in submission.modules.items()
        if name.startswith("test_") and "." not in name
        if not is_untouched_example(submission.assignment, name, source)
    }


def tests_of(part: str, submission: Submission) -> dict[str, str]:
    """The part's own test module, and any that is named after no part."""
    return {
        name: source
        for name, source in submission.modules.items()
        if name.startswith("test_") and "." not in name
        if name.removeprefix("test_") not in submission.assignment.parts.keys() - {part}
    }


def helpers_of(tests: dict[str, str], submission: Submission) -> dict[str, str]:
    """conftest.py, and the student's other modules that these tests may import."""
    text = "".join([*tests.values(), submission.modules.get("conftest", "")])
    others = submission.modules.keys() - {
        *submission.assignment.parts,
        *submission.assignment.given,
        *tests,
    }
    wanted = (n for n in sorted(others) if n.isidentifier() and (n == "conftest" or n in text))
    return {name: submission.modules[name] for name in wanted} if tests else {}


def replaced_tests(tests: dict[str, str]) -> list[str]:
    """A sentence about each test that never runs, because a later one has the same name."""
    said = []
    for source in tests.values():
        top = syntax.body_of(source)
        for block in (top, *(each.body for each in top if isinstance(each, ast.ClassDef))):
            lines: dict[str, int] = {}
            for node in block:
                if not isinstance(node, syntax.Function | ast.ClassDef):
                    continue
                if node.name in lines and "test" in node.name.lower():
                    said.append(
                        f"`{node.name}` on line {lines[node.name]} was not run, because line "
                        f"{node.lineno} uses the same name. Give each test its own name."
                    )
                lines[node.name] = node.lineno
    return said
