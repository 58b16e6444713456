"""Questions about the student's code with one line changed."""

from collections.abc import Iterator
from itertools import takewhile
from random import Random

from autograder.checking.quiz.question import Material, Question, with_others
from autograder.checking.quiz.runs import Run, runs_of
from autograder.common import syntax
from autograder.source.edits import Edit
from autograder.source.edits.small_changes import small_changes

_MOST_TRIED, _MOST_LINES_IN_A_CHOICE = 16, 2
Results = dict[str, str]  # By the code that was run.


def change_questions(material: Material, rng: Random) -> Iterator[Question]:
    runs = [
        run for run in material.runs if run.result and not run.draws and material.is_steady(run)
    ]
    ran = {line for run in runs for line in run.counts} & material.statements.keys()
    edits = [e for each in material.functions for e in small_changes(each) if e.line in ran]
    rng.shuffle(edits)
    tried = {edit: _results(material, runs, edit) for edit in edits[:_MOST_TRIED]}
    for edit, results in tried.items():
        wrong = [run for run in runs if results.get(run.code, run.result) != run.result]
        for run in wrong:
            yield from _which_call(material, runs, run, edit, results, rng)
            yield from _which_change(material, run, edit, tried)


def _results(material: Material, runs: list[Run], edit: Edit) -> Results:
    """A run that does not end, or whose result may vary, has none.

    Nor has one that raises the same error in other words, as that is neither the same nor new.
    """
    part, codes = material.part, [run.code for run in runs]
    changed = material.plain.as_trial({part: edit.applied(material.program.sources[part])})
    if changed.compiled[part] is None:
        return {}
    seen = runs_of(changed, material.runner, part, codes)
    return {
        run.code: run.result
        for run, before in zip(seen, runs, strict=True)
        if run and run.result and not run.draws
        if run.result != before.result or run.message == before.message
    }


def _which_call(
    material: Material, runs: list[Run], wrong: Run, edit: Edit, results: Results, rng: Random
) -> Iterator[Question]:
    """The choices are the endings of runs that start alike, and all use the changed function."""
    function = material.function_at(edit.line)
    others = [
        run
        for run in rng.sample(runs, len(runs))
        if results.get(run.code) == run.result and function in map(material.function_at, run.counts)
    ]
    lines = wrong.code.split("\n")
    for start in _starts_of(wrong.code):
        endings = {run: run.code.split("\n")[start:] for run in (wrong, *others)}
        fitting = {
            "\n".join(ending): run
            for run, ending in endings.items()
            if run.code.split("\n")[:start] == lines[:start] and start in _starts_of(run.code)
        }
        if picked := with_others("\n".join(lines[start:]), fitting, rng):
            lines_run = (line for each in picked[0] for line in fitting[each].counts)
            shown = set(map(material.function_at, lines_run)) - {0}
            yield Question(
                "which-call", material.part, "\n".join(lines[:start]), edit.line,
                tuple(sorted(shown)), *picked, {"was": wrong.result, "now": results[wrong.code]},
                2 * material.interest(edit.line), change=edit,
            )  # fmt: skip
            return


def _starts_of(code: str) -> list[int]:
    """The numbers of lines after which only a short ending is left, the largest first."""
    starts = (node.lineno - 1 for node in reversed(syntax.body_of(code)))
    length = code.count("\n") + 1
    return list(takewhile(lambda start: length - start <= _MOST_LINES_IN_A_CHOICE, starts))


def _which_change(
    material: Material, run: Run, edit: Edit, tried: dict[Edit, Results]
) -> Iterator[Question]:
    now, shown = (
        tried[edit][run.code],
        tuple(sorted(set(map(material.function_at, run.counts)) - {0})),
    )
    others = {
        other.line: other
        for other, results in tried.items()
        if results.get(run.code, now) != now
        if other.line != edit.line and run.counts[other.line]
    }
    edits = sorted([edit, *list(others.values())[:2]])
    if len(edits) == 3:
        choices = tuple(f"{each.line} | {each.text.strip()}" for each in edits)
        yield Question(
            "which-change", material.part, run.code, edit.line, shown, choices, edits.index(edit),
            {"was": run.result, "now": now}, material.interest(edit.line), change=edit,
        )  # fmt: skip
