"""Two hand-ins that are alike, side by side. These pages are for staff alone."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from autograder.assignment.course import default_course
from autograder.assignment.folder import Assignment
from autograder.common.text_files import write_atomically
from autograder.source.program import solution_of
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.pages.pages import highlighted, page
from autograder.staff.pages.summary import similar_pairs
from autograder.staff.similarity import Piece, Pieces, handed_out, reference_pieces, runs_in

_LEAST_RUNS = 15  # A shorter function is alike in any two hand-ins.
_LEAST_ALIKE = 0.25  # Below this, the closest function is often another one altogether.


def write_comparisons(folder: GradedFolder, pieces: Mapping[str, Pieces]) -> None:
    out, results, course = folder.path, folder.results(), folder.settings.course
    for old in (out / "similar").glob("*--*.html"):
        old.unlink()
    solutions = solution_of(default_course(course.assignment)).sources
    for one, other, share, name, parts in (pair for pair in similar_pairs(results) if pair.page):
        theirs = pieces[other["student"]] if other else reference_pieces(course)
        left, right = (
            folder.work_of(each["student"])["modules"] if each else solutions
            for each in (one, other)
        )
        rows = [
            (mine.module, alike, _shown(mine, left), _shown(twin, right))
            for mine, twin, alike in _twins(pieces[one["student"]], theirs, course.assignment)
        ]
        text = page("similar.html", one=one, other=other, share=share, parts=parts, rows=rows)
        write_atomically(out / "similar" / f"{name}.html", text)


def _twins(
    ours: Pieces, theirs: Pieces, assignment: Assignment
) -> Iterator[tuple[Piece, Piece, float]]:
    """Each function with the one that is most like it, wherever that stands."""
    same = {each.tokens: each for each in reversed(theirs)}
    for piece in (
        each for each in ours if len(runs_in(each.tokens) - handed_out(assignment)) >= _LEAST_RUNS
    ):
        runs = runs_in(piece.tokens)
        twin = same.get(piece.tokens) or max(
            theirs, key=lambda each: len(runs & runs_in(each.tokens))
        )
        if (alike := len(runs & runs_in(twin.tokens)) / len(runs)) >= _LEAST_ALIKE:
            yield piece, twin, alike


def _shown(piece: Piece, modules: dict[str, str]) -> Markup:
    first, last = piece.lines
    return highlighted("\n".join(modules[piece.module].split("\n")[first - 1 : last]), first)
