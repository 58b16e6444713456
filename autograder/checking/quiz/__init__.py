"""Questions about a student's own passing code. Every answer is what a run of that code gave."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from autograder.checking.quiz.about_a_change import change_questions
from autograder.checking.quiz.about_a_run import line_questions, loop_questions, value_questions
from autograder.checking.quiz.question import Material, Question
from autograder.checking.replay import Replay, replay
from autograder.checking.verdicts import Call
from autograder.common import syntax
from autograder.sandbox.runner import Runner
from autograder.source.program import Program

__all__ = ["Question", "questions_about", "steps_of"]

_MOST_CALLS, _MOST_STATEMENTS = 14, 600
_MAKERS = (value_questions, change_questions, loop_questions, line_questions)


def questions_about(
    program: Program,
    runner: Runner,
    part: str,
    calls: Sequence[str],
    seed: str,
    is_wanted: Callable[[Question], bool],
) -> Iterator[Question]:
    """One of each kind in turn, and then round again. The same seed gives the same questions."""
    rng = Random(f"{seed} {part}")
    if len(syntax.all_statements(syntax.body_of(program.sources[part]))) > _MOST_STATEMENTS:
        return
    material = Material(program, runner, part, rng.sample(calls, min(len(calls), _MOST_CALLS)))
    pools: list[list[Question]] = []
    asked: list[Question] = []
    for make in rng.sample(_MAKERS, len(_MAKERS)):  # Each is run only when its turn comes.
        made = filter(is_wanted, make(material, rng))
        pools.append([each for each in made if not material.only_sets_up(each)])
        if any(each.weight >= 1 for each in pools[-1]):
            yield from _take_one(material, pools[-1], asked, rng)
    for pool in sorted(pools, key=len, reverse=True) * 2:
        yield from _take_one(material, pool, asked, rng)


def _take_one(
    material: Material, pool: list[Question], asked: list[Question], rng: Random
) -> Iterator[Question]:
    """One about a new line or a new run, since the feedback on a question shows all of its run."""
    seen = {each.whole_code for each in asked}
    lines = {(each.line, each.kind, each.change) for each in asked}
    fresh = [
        q for q in pool if q.whole_code not in seen and (q.line, q.kind, q.change) not in lines
    ]
    functions = {material.function_at(each.line) for each in asked}
    weights = [q.weight * (0.3 if material.function_at(q.line) in functions else 1) for q in fresh]
    if fresh:
        asked += rng.choices(fresh, weights)
        yield asked[-1]


def steps_of(question: Question, program: Program, runner: Runner) -> tuple[Program, Replay]:
    """The run that gives the answer, with the program that it is a run of."""
    part = question.part
    if question.change:
        program = program.with_modules({part: question.change.applied(program.sources[part])})
    return program, replay(program, runner, part, Call("", question.whole_code), "steps")
