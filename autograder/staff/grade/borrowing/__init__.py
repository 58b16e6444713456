"""Repairs made of lines that are borrowed from model solutions. Classmates' work is never used.

Whole functions are first replaced by models' until the part passes, which shows the faulty ones.
For each of those, the fewest lines that will do are then looked for.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations

from autograder.checking.repairs.trials import Failures, Trials, shortfall
from autograder.source.facts import has_work, is_given
from autograder.source.patches import Patch
from autograder.staff.grade.borrowing.differences import (
    Variant,
    as_edits,
    groups_of_differences,
    is_well_formed,
    varied,
)
from autograder.staff.grade.borrowing.lines import Function, functions_in
from autograder.staff.grade.borrowing.models import Models, Version

MOST_WORK = 1_600_000
_LONGEST_FUNCTION, _MOST_FUNCTIONS = 60, 40
_WHOLE_VERSIONS = 5  # Tried for each function, to see whether it is a faulty one.
_MOST_OF_A_SIZE = 40  # Variants that are tried.
_WORK_OF_A_LINE = 150  # To rename and compare it.

Choice = dict[Function, Variant]


class Borrowing:
    """`start` is the student's code, with any syntax errors mended."""

    def __init__(self, trials: Trials, start: Patch) -> None:
        self._trials, self._start, self._part = trials, start, trials.part
        self._source = start.source(trials.part)
        self._models = Models(trials.program.course, trials.part, self._source)
        self._last_work = trials.work + MOST_WORK
        self._groups: dict[Function, list[list[Variant]]] = {}

    def run(self, failures: Failures, ran: set[int]) -> Patch | None:
        """`ran` has the lines that had a part in the failures."""
        functions = [f for f in functions_in(self._source).values() if self._may_change(f)]
        functions.sort(key=lambda f: ran.isdisjoint(line.first for line in f.lines))
        choice = self._whole_functions(functions[:_MOST_FUNCTIONS], failures)
        if choice is None:
            return None
        for at, function in enumerate(choice):
            # Each has an equal share of the work that is left.
            share = (self._last_work - self._trials.work) // (len(choice) - at)
            choice[function] = self._smallest(function, choice, self._trials.work + share)
        patch = self._patch(choice)
        return patch if self._trials.proves(patch) else None

    @property
    def _is_spent(self) -> bool:
        return self._trials.work > self._last_work or self._trials.has_given_up

    def _may_change(self, function: Function) -> bool:
        if len(function.lines) > _LONGEST_FUNCTION or not has_work(function.node):
            return False
        program, physical = self._trials.program, self._source.split("\n")
        firsts = (physical[line.first - 1] for line in function.lines)
        return not all(is_given(program, self._part, function.node.name, each) for each in firsts)

    def _patch(self, choice: Choice) -> Patch:
        patch = self._start
        for function in sorted(choice, key=lambda each: -each.node.lineno):
            for edit in as_edits(function, choice[function], self._source):
                patch = patch.with_edit(self._part, edit)
        return patch

    def _passes(self, choice: Choice) -> bool:
        is_python = all(is_well_formed(varied(f, variant)) for f, variant in choice.items())
        return is_python and self._trials.passes(self._patch(choice))

    def _differences(self, function: Function) -> list[list[Variant]]:
        """For each model, in two ways, the groups of lines in which it differs. Fewest first."""
        if function not in self._groups:
            versions = self._models.versions_of(function)
            self._trials.charge(sum(len(each.lines) for each in versions) * _WORK_OF_A_LINE)
            found = [
                groups_of_differences(function, each.lines, minds_depth)
                for each in versions
                for minds_depth in (True, False)
            ]
            distinct = {tuple(groups): groups for groups in found}.values()
            self._groups[function] = sorted(distinct, key=lambda groups: sum(map(len, groups)))
        return self._groups[function]

    def _whole_functions(self, functions: list[Function], failures: Failures) -> Choice | None:
        """Replace whichever function helps, for as long as one does."""
        choice: Choice = {}
        waiting = list(functions)
        while waiting and not self._is_spent:
            function = waiting.pop(0)
            for whole in self._wholes(function):
                program = self._trials.program_for(self._patch(choice | {function: whole}))
                if program.compiled[self._part] is None:
                    continue
                after = self._trials.failures(program, len(failures))
                if not after:
                    return self._without_needless(choice | {function: whole})
                is_better = len(after) <= len(failures) and shortfall(after) < shortfall(failures)
                if is_better:
                    choice, failures = choice | {function: whole}, after
                    # One that made no difference before may have been hidden behind this one.
                    waiting += [f for f in functions if f not in waiting and f not in choice]
                elif after == failures and len(functions) > 1:
                    break
        return self._all_at_once(functions)

    def _wholes(self, function: Function) -> list[Variant]:
        wholes = [sum(groups, ()) for groups in self._differences(function)]
        if () in wholes[:1] and len(self._groups) > 1:  # A model has just these lines.
            return []
        usable = (each for each in wholes if each and is_well_formed(varied(function, each)))
        return list(dict.fromkeys(usable))[:_WHOLE_VERSIONS]

    def _all_at_once(self, functions: list[Function]) -> Choice | None:
        """For faults that help only when mended together. One model's functions suit each other."""
        by_model: dict[int, Choice] = {}
        for model, source in enumerate(self._models.sources if len(functions) > 1 else ()):
            theirs = functions_in(source)
            if self._is_spent or len(by_model) == 20:
                break
            by_model[model] = {}
            for own in (each for each in functions if each.name in theirs):
                version: Version = self._models.version(model, theirs[own.name], own)
                self._trials.charge(len(version.lines) * _WORK_OF_A_LINE)
                if whole := sum(groups_of_differences(own, version.lines, True), ()):
                    by_model[model][own] = whole
        nearest = sorted(by_model.values(), key=lambda each: sum(map(len, each.values())))
        for choice in nearest[:_WHOLE_VERSIONS]:
            if choice and not self._is_spent and self._passes(choice):
                return self._without_needless(choice)
        return None

    def _without_needless(self, choice: Choice) -> Choice:
        for function in list(choice):
            rest = {each: variant for each, variant in choice.items() if each is not function}
            if rest and not self._is_spent and self._passes(rest):
                choice = rest
        return choice

    def _smallest(self, function: Function, choice: Choice, last_work: int) -> Variant:
        def works(variant: Variant) -> bool:
            can_go_on = self._trials.work < last_work and not self._trials.has_given_up
            return can_go_on and self._passes(choice | {function: variant})

        best, tried = _trimmed(choice[function], works), Counter[int]()
        variants = (each for groups in self._differences(function) for each in _parts(groups))
        for variant in sorted(dict.fromkeys(variants), key=len):
            if len(variant) >= len(best) or self._trials.work >= last_work:
                break
            if tried[len(variant)] < _MOST_OF_A_SIZE and is_well_formed(varied(function, variant)):
                tried[len(variant)] += 1
                if works(variant):
                    best = _trimmed(variant, works)
        return best


def _trimmed(variant: Variant, works: Callable[[Variant], bool]) -> Variant:
    """Without any line, or pair of neighbouring lines, that it can do without."""
    for size in (1, 2):
        for at in reversed(range(len(variant) - size + 1)):
            rest = variant[:at] + variant[at + size :]
            if 0 < len(rest) < len(variant) and works(rest):
                variant = rest
    return variant


def _parts(groups: list[Variant]) -> Iterator[Variant]:
    """Some of one model's differences that may be enough: all, a few groups, or a few lines."""
    whole = sum(groups, ())
    for count in (1, 2, 3):
        for some in combinations(groups[:6], count):
            yield sum(some, ())
    for size in (1, 2, 3):
        for at in range(len(whole) - size + 1):
            yield whole[at : at + size]
    if whole:
        yield whole
