"""Reasons for a person to look at a result: above all, lost marks that may not be deserved."""

import re
import sys
from collections.abc import Iterator

from autograder.checking.scores import CheckScore, Scores
from autograder.checking.verdicts import Crash, NotStarted
from autograder.common import syntax
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Incidents
from autograder.source.program import Program
from autograder.submission import Submission
from autograder.submission.flags import Flag
from autograder.submission.release_record import record_of
from autograder.submission.started import todos_in

# Lines that only a newer Python can read. The one that we run on has no tree for them.
_NEWER_SYNTAX = {
    (3, 11): r"\bexcept\s*\*",
    (3, 12): r"""\b(def|class) +\w+\[|^type +\w+.*=|\b[rR]?[fF][rR]?["'].*\{""",
    (3, 14): r"""^except [\w.]+ *,|\b[tT]["']""",
    (3, 15): r"^lazy +(import|from) |[\[{(]\*.* for ",
}
_PYTHON = "Python {}.{}".format(*sys.version_info)


def flags_for_staff(
    submission: Submission, program: Program, scores: Scores, incidents: Incidents
) -> Iterator[Flag]:
    if any(each.verdict.status == "error" for checks in scores.values() for each in checks):
        yield Flag("grader-failed")
    yield from (Flag("forbidden", "", (attempt,)) for attempt in incidents.refused)
    for part, checks in (
        (name, scores[name]) for name in scores if name in submission.assignment.parts
    ):
        if part in incidents.out_of_time and any(c.verdict.status == "timeout" for c in checks):
            yield Flag("out-of-time", part)
        if lost := [check for check in checks if not check.verdict.is_settled]:
            yield from _other_rules(part, submission, program)
            yield from dict.fromkeys(_outside_causes(part, lost, program, incidents))
            if len(lost) * 2 > len(checks) and (absent := _absent_names(part, program)):
                lacks = " or ".join(absent[:2])
                yield Flag("other-interface", part, (lacks,))
    missing = [p for p, c in scores.items() if c and isinstance(c[0].verdict.finding, NotStarted)]
    unused = submission.modules.keys() - {*program.sources, *program.assignment.given}
    unused -= {name for name in unused if name.rpartition(".")[2].startswith(("test_", "try_it"))}
    has_code = (name for name in sorted(unused) if _defines_something(submission.modules[name]))
    if missing and submission.has_parts and (strays := [*map(program.origin, has_code)]):
        yield Flag("unused-code", strays[0], (", ".join(missing),))


def _other_rules(part: str, submission: Submission, program: Program) -> Iterator[Flag]:
    """Work with no record of its release may still show it, by the constants of its starter."""
    if not program.is_started(part):
        return
    if part in submission.release:
        if submission.release[part] != record_of(program.course)["rules"].get(part):
            yield Flag("other-rules", part, ("",))
        return
    ours = program.assignment.constants
    for module in (part, *program.rests_on(part)):
        body = syntax.body_of(program.sources.get(module, ""))
        for name, value in syntax.whole_number_constants(body).items():
            if program.assignment.homes.get(name) == module and ours.get(name, value) != value:
                detail = f", or {name} was changed: it is {value}, and should be {ours[name]}"
                yield Flag("other-rules", part, (detail,))
                return


def _outside_causes(
    part: str, lost: list[CheckScore], program: Program, incidents: Incidents
) -> Iterator[Flag]:
    own = program.own_sources(part)
    for module in own:
        if (error := program.syntax_error(module)) and (
            needed := _newer_python(program, module, error)
        ):
            where = program.quote((module, error.lineno or 0))
            yield Flag("newer-syntax", part, (needed, _PYTHON, where))
    crashes = [c.verdict.finding.raised for c in lost if isinstance(c.verdict.finding, Crash)]
    on_import = [why for (module, _), why in incidents.left_out.items() if module in own]
    for raised in (*crashes, *on_import):
        if isinstance(raised, Raised) and _is_about_the_machine(raised):
            if "wasi" in (incidents.protections or ()):
                yield Flag("sandbox-lacks", part, (str(raised),))
            else:
                yield Flag("missing-resource", part, (_PYTHON, str(raised)))
            return  # One is enough to make a person look at the part.


def _newer_python(program: Program, module: str, error: SyntaxError) -> str:
    line = program.line((module, error.lineno or 0))
    newer = (version for version in _NEWER_SYNTAX if version > sys.version_info[:2])
    return next(("{}.{}".format(*v) for v in newer if re.search(_NEWER_SYNTAX[v], line)), "")


def _is_about_the_machine(raised: Raised) -> bool:
    return bool(raised.places) and raised.is_missing_resource


def _absent_names(part: str, program: Program) -> list[str]:
    """The names that the checks call, if the module has fewer than half of them."""
    tree = syntax.parse(program.sources.get(part, ""))
    if isinstance(tree, SyntaxError) or not _defines_something(program.sources.get(part, "")):
        return []
    todos = [name for name in program.parts[part].todos if name != "__init__"]
    absent = [name for name in todos if name not in todos_in(program.parts[part], tree)]
    return absent if len(absent) * 2 > len(todos) else []


def _defines_something(source: str) -> bool:
    return any(hasattr(node, "name") for node in syntax.body_of(source))


def unused_copies(submission: Submission, scores: Scores) -> Iterator[Flag]:
    """A flag for each failing part that is also defined elsewhere. It may be the wrong copy."""
    for part, label in submission.spares.items():
        if any(not check.verdict.is_settled for check in scores.get(part, ())):
            graded = submission.origins.get(part, f"{part}.py")
            yield Flag(
                "unused-copy", part, (graded, label, submission.assignment.parts[part].defines[0])
            )
