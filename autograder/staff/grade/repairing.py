"""Staff's search for a repair, and what a repair earns."""

import ast
from collections import Counter

from autograder.checking.check_run import HiddenCases, Verdicts
from autograder.checking.repairs import Repair, can_be_repaired
from autograder.checking.repairs.search import EditSearch
from autograder.checking.repairs.trials import Trials
from autograder.checking.replay import replay_lines
from autograder.common import syntax
from autograder.sandbox.runner import Runner
from autograder.source.facts import is_given
from autograder.source.patches import Patch
from autograder.source.program import Program
from autograder.staff.grade.borrowing import Borrowing
from autograder.staff.grade.borrowing.lines import PUNCTUATION, Function, functions_in

SHARES = {1: 1, 2: 4 / 5, 3: 3 / 5}  # Of the course's slip credit, by the lines in the repair.
_FEW_WORDS = 4
Functions = dict[str, Function]


def smallest_repair(
    program: Program, runner: Runner, verdicts: Verdicts, hidden: HiddenCases
) -> Repair | None:
    """By edits, and by borrowed lines. It passes the hidden cases too."""
    if not can_be_repaired(verdicts):
        return None
    part = next(iter(verdicts)).part
    solved = functions_in(program.assignment.table(program.course.texts_table)["solved"][part])
    with Trials(program, runner, verdicts, hidden) as trials:
        search = EditSearch(trials)
        patch = search.run(only_the_likeliest=True)
        if patch is None or patch.size > 1:
            borrowed = _borrowed(trials, search)
            # A rewrite earns nothing, so even a longer repair by edits is better.
            if borrowed and not _supplies_the_work(borrowed, solved):
                patch = borrowed if patch is None or borrowed.size < patch.size else patch
            patch = search.run(to_beat=patch) or borrowed
    if patch is None:
        return None
    if _supplies_the_work(patch, solved):
        return Repair(patch, is_rewrite=True) if _keeps_a_line(patch) else None
    share = _share(program, part, patch, solved) * program.course.slip_credit
    return Repair(patch, share, is_rewrite=_is_borrowed(patch) and patch.size > len(SHARES))


def _borrowed(trials: Trials, search: EditSearch) -> Patch | None:
    if (readable := search.readable_start()) is None:
        return None
    patch, failures = readable
    program = trials.program_for(patch)
    first = list(failures.values())[:2]
    places = [p for each in first for p in replay_lines(program, trials.runner, trials.part, each)]
    ran = {line for module, line in places if module == trials.part}
    return Borrowing(trials, patch).run(failures, ran)


def _share(program: Program, part: str, patch: Patch, solved: Functions) -> float:
    if patch.size > 1 and patch.size * 3 > _lines_written(program, part, patch):
        return 0
    for before, _ in _changed_functions(patch):
        model = solved.get(before.name)
        if _lists_answers(before) and model and not _lists_answers(model):
            return 0
    return SHARES.get(patch.size, 0)


def _readable(patch: Patch, module: str) -> str:
    """The student's own module, with only its syntax errors mended."""
    others = (c.source for c in patch.changes if c.module == module and c.edit.kind != "syntax")
    return next(others, patch.source(module))


def _lines_written(program: Program, part: str, patch: Patch) -> int:
    """Lines of code that did not come with the starter. A print is no work."""
    count = 0
    for module in filter(program.is_students, program.own_sources(part)):
        source = _readable(patch, module)
        physical = source.split("\n")
        for function in functions_in(source).values():
            firsts = [function.node.lineno, *(line.first for line in function.lines)]
            for text in (physical[number - 1] for number in firsts):
                if text.strip() != "pass" and not is_given(
                    program, module, function.node.name, text
                ):
                    count += 1
    return count


def _changed_functions(patch: Patch) -> list[tuple[Function, Function]]:
    """Each as the student wrote it, and as it is repaired."""
    pairs = []
    for module, repaired in patch.sources.items():
        after = functions_in(repaired)
        for name, function in functions_in(_readable(patch, module)).items():
            if name in after and _code(function) != _code(after[name]):
                pairs.append((function, after[name]))
    return pairs


def _code(function: Function) -> list[tuple[int, tuple[str, ...]]]:
    return [(line.depth, line.words) for line in function.lines]


def _words(function: Function) -> Counter[str]:
    return Counter(w for line in function.lines for w in line.words if w not in PUNCTUATION)


def _is_borrowed(patch: Patch) -> bool:
    return any(change.edit.weight == 0 for change in patch.changes)


def _supplies_the_work(patch: Patch, solved: Functions) -> bool:
    """Whether over half of some function is borrowed.

    That is also measured against the solution's function, so that padding makes no difference.
    """
    for before, after in _changed_functions(patch) if _is_borrowed(patch) else ():
        new = (_words(after) - _words(before)).total()
        whole = min(_words(each).total() for each in (after, solved.get(after.name, after)))
        if new > max(_FEW_WORDS, whole / 2) or _gains_a_whole_loop(before, after):
            return True
    return False


def _gains_a_whole_loop(before: Function, after: Function) -> bool:
    """One line can hold all of a method, as a comprehension or as a call with a `key`."""
    for line in after.lines:
        if {"for", "lambda"}.intersection(line.words[1:]):
            new = min(len({*line.words} - {*own.words} - PUNCTUATION) for own in before.lines)
            if new > _FEW_WORDS:
                return True
    return False


def _keeps_a_line(patch: Patch) -> bool:
    """If not, it is no repair of the student's work, but another function in its place."""
    return all(
        {line.words for line in before.lines} & {line.words for line in after.lines}
        for before, after in _changed_functions(patch)
    )


def _lists_answers(function: Function) -> bool:
    """Whether all that it does is to give fixed answers for fixed inputs."""
    for node in ast.walk(function.node):
        if isinstance(node, ast.For | ast.While | ast.comprehension | ast.AugAssign):
            return False
    results = [
        n.value for n in syntax.all_statements(function.node.body) if isinstance(n, ast.Return)
    ]
    fixed = [each for each in results if each is None or _is_fixed(each)]
    comparisons = [node for node in ast.walk(function.node) if isinstance(node, ast.Compare)]
    lookups = [
        each
        for each in comparisons
        if isinstance(each.ops[0], ast.Eq | ast.In) and _is_fixed(each.comparators[0])
    ]
    return len(fixed) == len(results) > 1 and len(lookups) == len(comparisons) > 0


def _is_fixed(node: ast.expr) -> bool:
    return not any(isinstance(n, ast.Name) and not n.id[0].isupper() for n in ast.walk(node))
