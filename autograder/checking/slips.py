"""Looks for the one line at fault, by trying one-line edits until the part's checks all pass.

The search is bounded by counts, never by the clock, so its result is the same on any machine.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.checking.check_run import CheckRun, HiddenCases, Verdicts, run_once
from autograder.checking.collection import Check
from autograder.checking.replay import replay_lines
from autograder.checking.student import Student
from autograder.checking.verdicts import Crash, Verdict
from autograder.sandbox.runner import Runner
from autograder.source import queries
from autograder.source.edits import Aspect, Edit, aspect_of, edits_of
from autograder.source.program import Place, Program

MOST_EDITS = 260
_MOST_UNREADABLE = 1500  # Edits that are not Python cost far less, and are counted apart.
_MOST_HANGS = 4  # Of edits that the count of rounds did not stop.
_MOST_FULL_RUNS = 6
_MOST_NEAR_MISSES = 12
_HEAD_START = 0.6  # So that a long part does not use up the edits before the line that crashed.


class Slip(NamedTuple):
    place: Place
    aspect: Aspect  # Of the edit that mends it, which is never shown.
    only: Check | None = None  # If the edit mends this check, but not the whole part.


def find_slip(
    program: Program, runner: Runner, verdicts: Verdicts, hidden: HiddenCases | None = None
) -> Slip | None:
    """The line whose edit mends a part, given the verdicts of all that part's checks."""
    verdicts = {c: verdict for c, verdict in verdicts.items() if c.id not in program.course.waived}
    failing = [check for check, verdict in verdicts.items() if not verdict.is_settled]
    passing = [check for check in verdicts if check not in failing]
    if any(verdicts[check].status in ("todo", "error") for check in failing):
        return None
    first, partial = failing[0], None
    # Until it is found, or given up, look also for an edit that mends only the first failure.
    near_misses = 0 if verdicts[first].hidden else _MOST_NEAR_MISSES
    # A part's early checks are its quickest, and most edits that hang already do so there.
    screen = passing[:1]
    order = [*screen, first, *passing[1:], *failing[1:]] if near_misses else [*failing, *passing]
    tried = hangs = full_runs = 0
    budgeted = runner
    with runner.isolated(has_budget=False) as runner:
        edits = _in_order(program, runner, first.part, [verdicts[check] for check in failing])
        for module, edit in edits[:_MOST_UNREADABLE]:
            source = edit.applied(program.sources[module])
            if (edited := program.with_edit(module, source)) is None:
                continue
            if program.syntax_error(module):  # Its loops are the student's own, however long.
                edited = program.with_modules({module: source})
            if (objection := first_objection(edited, runner, order)) is None:
                full_runs += 1
                mended = program.with_modules({module: source})
                if (objection := _last_objection(mended, budgeted, [*verdicts], hidden)) is None:
                    return Slip((module, edit.line), aspect_of(edit, program.sources[module]))
            check, verdict = objection
            if near_misses and check not in (first, *screen):
                near_misses -= 1
                aspect = aspect_of(edit, program.sources[module])
                # Cutting a loop short hides a failure, and does not mend it.
                if check not in passing and aspect.name != "repeats":
                    partial, near_misses = Slip((module, edit.line), aspect, first), 0
            if not near_misses:  # The check that stopped one edit will likely stop the next.
                order = [check, *(other for other in order if other is not check)]
            tried, hangs = tried + 1, hangs + int(verdict.status in ("timeout", "crashed"))
            if tried == MOST_EDITS or hangs == _MOST_HANGS or full_runs == _MOST_FULL_RUNS:
                break
    return partial


def first_objection(
    program: Program, runner: Runner, checks: Sequence[Check]
) -> tuple[Check, Verdict] | None:
    for check in checks:
        if not (verdict := run_once(check, Student(runner, program, check.part))).is_settled:
            return check, verdict
    return None


def _last_objection(
    program: Program, runner: Runner, checks: Sequence[Check], hidden: HiddenCases | None
) -> tuple[Check, Verdict] | None:
    """Every check, exactly as if the student had made the edit."""
    with runner.isolated() as fresh:
        run = CheckRun(program, fresh, checks, hidden)
        return next(((c, run.verdict(c)) for c in checks if not run.verdict(c).is_settled), None)


def _in_order(
    program: Program, runner: Runner, part: str, failures: list[Verdict]
) -> list[tuple[str, Edit]]:
    """The likeliest first: by the kind of edit, and by what its line had to do with the failure."""
    ran = {line for each in failures[:2] for line in replay_lines(program, runner, part, each)}
    blamed = {place for each in failures for place in _blamed(each)}
    imported = {part, *queries.imported_names(program.sources[part])}
    modules = [
        m
        for m in program.own_sources(part)
        if program.is_students(m) and m.rpartition(".")[2] in imported
    ]
    unreadable = [module for module in modules if program.syntax_error(module)]
    # The names on a line that raised, since a wrong value there was made somewhere else.
    suspects = {
        n
        for m, line in blamed
        if m in modules
        for n in queries.names_by_line(program.sources[m]).get(line, ())
    }

    def weight(module: str, edit: Edit) -> float:
        if (module, edit.line) in blamed:
            return edit.weight * 3 + _HEAD_START
        line = program.line((module, edit.line))
        if line.partition("=")[0].rstrip(" +-") in suspects:
            return edit.weight * 2 + _HEAD_START
        has_run = (
            not ran or (module, edit.line) in ran or line.startswith(("def ", "class ", "else"))
        )
        return edit.weight * (
            1 if has_run or edit.kind == "insert" else 0.6 if edit.weight > 2 else 0.25
        )

    found = [(m, e) for m in unreadable or modules for e in edits_of(program, m, part) if e.weight]
    return sorted(found, key=lambda each: -weight(*each))


def _blamed(verdict: Verdict) -> Iterator[Place]:
    if verdict.place:
        yield verdict.place
    if isinstance(verdict.finding, Crash):
        yield from verdict.finding.raised.places[-1:]
