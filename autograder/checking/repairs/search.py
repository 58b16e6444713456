"""Tries sequences of edits, and goes on from those with which more of the checks pass."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from autograder.checking.repairs.ranking import modules_to_edit, ranked_edits
from autograder.checking.repairs.trials import Failures, Trials, headway, shortfall
from autograder.checking.verdicts import Crash, Verdict
from autograder.source import compiling
from autograder.source.edits import Edit
from autograder.source.patches import Patch
from autograder.source.program import Place, Program

MOST_WORK = 2_400_000
_MOST_EDITS, _MOST_SYNTAX_ERRORS = 3, 8
_SINGLE_EDITS = 260  # So many are tried on their own, however well longer sequences do.
_WORK_OF_AN_EDIT = 150  # To make it and to rank it.
_LEAST_FOR_A_FIRST, _LEAST_FOR_A_LATER = 0.05, 0.3  # Weights.
_LEAST_TO_IMPROVE = 0.45  # Once there is a repair, only likely edits may replace it.


@dataclass
class _Node:
    """A patch that has helped, but is no repair yet."""

    patch: Patch
    failures: Failures  # Empty if Python cannot read it.
    promise: float  # How likely it is that its edits are right.
    # Lines whose edits have not helped yet. To edit one again would only write it anew, at random.
    closed: frozenset[Place] = frozenset()
    edits: list[tuple[float, str, Edit]] | None = None  # Made when it is first its turn.
    tried: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)  # Of those that were gone on from.

    @property
    def length(self) -> int:
        """In edits. Mending syntax needs little search, and is not counted."""
        return sum(change.edit.kind != "syntax" for change in self.patch.changes)


class EditSearch:
    def __init__(self, trials: Trials) -> None:
        self._trials, self._spent = trials, 0
        self._modules = modules_to_edit(trials.program, trials.part)
        is_readable = not any(map(trials.program.syntax_error, self._modules))
        self._root = _Node(trials.unchanged, trials.first_failures() if is_readable else {}, 1)
        self._queue: list[tuple[float, int, _Node]] = []
        self._turns = count()
        self._seen: set[tuple[str, ...]] = {(*map(trials.unchanged.source, self._modules),)}
        self._best: Patch | None = None
        self._put_off: list[tuple[_Node, Patch, Edit, Verdict]] = []
        self._readable = [self._root] if is_readable else []
        self._push(self._root, 1)

    def run(self, to_beat: Patch | None = None, only_the_likeliest: bool = False) -> Patch | None:
        """The smallest repair that is found. `to_beat` is one that is already known.

        After a run with `only_the_likeliest`, another goes on from where that stopped.
        """
        self._best, start = to_beat, self._trials.work - self._spent
        while (self._queue or self._put_off) and not self._trials.has_given_up:
            if only_the_likeliest and (self._spent > MOST_WORK / 5 or not self._queue):
                break
            if self._queue:
                priority, _, node = heapq.heappop(self._queue)
                if self._is_worth_a_turn(node, -priority):
                    self._take_turn(node)
            else:
                self._try_again(*self._put_off.pop(0))
            self._spent = self._trials.work - start
        return self._best

    def readable_start(self) -> tuple[Patch, Failures] | None:
        """The student's code with only its syntax errors mended, and the tests that this fails."""
        best = max(self._readable, key=lambda node: node.promise, default=None)
        return (best.patch, best.failures) if best else None

    def _is_worth_a_turn(self, node: _Node, priority: float) -> bool:
        share = self._spent / MOST_WORK
        if self._best and node.patch.size + 1 >= self._best.size:
            return False
        if node is self._root and node.failures and node.tried < _SINGLE_EDITS:
            return share < 1.3
        if self._best and priority < _LEAST_TO_IMPROVE:
            return False
        return share < (1 if self._root.tried >= _SINGLE_EDITS or not self._root.failures else 0.75)

    def _push(self, node: _Node, weight: float) -> None:
        heapq.heappush(self._queue, (-node.promise * weight, next(self._turns), node))

    def _take_turn(self, node: _Node) -> None:
        if node.edits is None:
            node.edits = self._edits_for(node)
        else:
            _, module, edit = node.edits[node.tried]
            node.tried += 1
            self._try(node, module, edit)
        if node.tried < len(node.edits):
            self._push(node, node.edits[node.tried][0])

    def _edits_for(self, node: _Node) -> list[tuple[float, str, Edit]]:
        trials, is_root = self._trials, node is self._root
        failures = list(node.failures.values())[: None if is_root else 1]
        program = trials.program_for(node.patch)
        edits = ranked_edits(program, trials.runner, trials.part, failures, is_root)
        trials.charge(len(edits) * _WORK_OF_AN_EDIT + 4 * len(program.sources[trials.part]))
        least = _LEAST_FOR_A_FIRST if is_root else _LEAST_FOR_A_LATER
        return [each for each in edits if each[0] >= least]

    def _try(self, node: _Node, module: str, edit: Edit) -> None:
        patch = node.patch.with_edit(module, edit)
        key = (*map(patch.source, self._modules),)
        if key in self._seen or (self._best and patch.size >= self._best.size):
            return
        if patch.changes[-1].place in node.closed:
            return
        self._seen.add(key)
        if node.failures:
            self._try_on_the_checks(node, patch, edit)
        else:
            self._try_to_read(node, patch, module, edit)

    def _try_to_read(self, node: _Node, patch: Patch, module: str, edit: Edit) -> None:
        trials, path = self._trials, self._trials.program.course.path_of(module)
        trials.charge(len(patch.source(module)) // 4)
        likelihood = min(edit.weight / 4, 1)
        error = compiling.compile_module(path, patch.source(module))
        if isinstance(error, SyntaxError):
            before = compiling.compile_module(path, node.patch.source(module))
            if _has_moved_on(before, error, edit) and len(patch.changes) < _MOST_SYNTAX_ERRORS:
                self._go_on(node, _Node(patch, {}, node.promise * likelihood), str(error))
            return
        program = trials.program_for(patch)
        if any(program.compiled[each] is None for each in self._modules):
            self._go_on(node, _Node(patch, {}, node.promise * likelihood), "")
        elif failures := trials.failures(program, 100, is_patient=True):
            promise = node.promise * likelihood * (0.5 + 0.5 / (1 + shortfall(failures)))
            self._readable.append(_Node(patch, failures, promise))
            self._go_on(node, self._readable[-1], _outcome(failures))
        else:
            self._accept(patch)

    def _try_on_the_checks(self, node: _Node, patch: Patch, edit: Edit) -> None:
        trials, program = self._trials, self._trials.program_for(patch)
        if any(program.compiled[module] is None for module in patch.sources):
            return
        test, before = next(iter(node.failures.items()))
        after = trials.verdict(program, test)
        # Such an edit has most likely made an endless loop, and to show that can cost a whole
        # search. So it waits until the others have been tried. A crash may have hidden the loop.
        had_finished = not before.ran_out_of_steps and not isinstance(before.finding, Crash)
        if after.ran_out_of_steps and had_finished and not edit.is_evident:
            self._put_off.append((node, patch, edit, after))
        else:
            self._try_on_the_other_checks(node, patch, program, edit, after)

    def _try_again(self, node: _Node, patch: Patch, edit: Edit, after: Verdict) -> None:
        is_smaller = self._best is None or patch.size < self._best.size
        if is_smaller and self._spent < MOST_WORK * 1.5:
            self._try_on_the_other_checks(node, patch, self._trials.program_for(patch), edit, after)

    def _try_on_the_other_checks(
        self, node: _Node, patch: Patch, program: Program, edit: Edit, after: Verdict
    ) -> None:
        """`after` is the patch's verdict on the first test that the node fails."""
        trials = self._trials
        test, before = next(iter(node.failures.items()))
        is_last = node.length + 1 == _MOST_EDITS
        is_last |= self._best is not None and patch.size + 1 >= self._best.size
        if after.is_settled or after.ran_out_of_steps:
            most = 0 if is_last else len(node.failures) + int(edit.is_evident) - 1
            failures = trials.failures(program, most, {test: after})
            if not failures:
                self._accept(patch)
            if not failures or len(failures) > most:
                return
        elif is_last or (after == before and headway(after) <= headway(before)):
            return
        else:
            failures = node.failures | {test: after}
        gain = 1 - shortfall(failures) / shortfall(node.failures)
        likelihood = _likelihood(edit, gain, after.is_settled)
        has_helped = gain > 0 or edit.is_evident
        closed = node.closed if has_helped else node.closed | {patch.changes[-1].place}
        self._go_on(
            node, _Node(patch, failures, node.promise * likelihood, closed), _outcome(failures)
        )

    def _go_on(self, parent: _Node, node: _Node, outcome: str) -> None:
        """Of edits that have the same effect, only the likeliest few."""
        parent.outcomes[outcome] += 1
        if node.promise and parent.outcomes[outcome] <= 2:
            node.promise /= parent.outcomes[outcome] ** 2
            self._push(node, 1.5)

    def _accept(self, patch: Patch) -> None:
        patch = _without_needless_edits(patch, self._trials)
        if self._trials.proves(patch):
            self._best = patch


def _without_needless_edits(patch: Patch, trials: Trials) -> Patch:
    for change in patch.changes[:-1]:  # Without the last, it has been seen to fail.
        smaller = patch.without(change) if change.edit.kind != "syntax" else None
        if smaller and trials.passes(smaller):
            return _without_needless_edits(smaller, trials)
    return patch


def _likelihood(edit: Edit, gain: float, has_passed: bool) -> float:
    """That an edit which has changed the failure is a right one."""
    if edit.is_evident:
        return 1 if gain >= 0 else 0.3
    plausible = min(0.45 + 0.4 * edit.weight, 1)
    if gain > 0:
        return plausible * min(0.25 + gain + (0.25 if has_passed else 0), 1)
    return plausible * 0.12 if gain == 0 else 0


def _has_moved_on(before: object, after: SyntaxError, edit: Edit) -> bool:
    """Python reports a wrong bracket or quotation mark first, even if another error is above it."""
    assert isinstance(before, SyntaxError)
    old, new = before.lineno or 0, after.lineno or 0
    return new > max(old, edit.line) or (new < min(old, edit.line) and after.msg != before.msg)


def _outcome(failures: Failures) -> str:
    return repr([(test.check.id, v.finding, headway(v)) for test, v in failures.items()])
