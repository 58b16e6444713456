"""`grade`: a whole class, unattended."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from autograder.assignment.course import Course, Settings
from autograder.common.errors import UsageError
from autograder.common.escaping import counted, one_line
from autograder.feedback.results import Result, has_error, protections_of
from autograder.feedback.terminal import protections_line
from autograder.sandbox.process import usable_cores
from autograder.staff.batch import Finished, grade_all
from autograder.staff.gradebooks.worksheet_times import with_earlier_times
from autograder.staff.grading.waivers import check_waivers
from autograder.staff.intake import HandIn, find_hand_ins
from autograder.staff.marks.changes import changes
from autograder.staff.marks.totals import open_flags
from autograder.staff.reports.comparisons import write_comparisons
from autograder.staff.reports.publish import (
    OUTPUTS,
    RESULTS,
    Graded,
    current_settings,
    load_graded,
    publish,
    read_marks,
    settings_warnings,
)
from autograder.staff.reports.summary import common_mistakes, spread
from autograder.staff.similarity import Pieces, with_likeness

_MOST_LISTED = 10


def run(options: Namespace) -> int:
    began, out = time.monotonic(), options.out
    earlier = _earlier_run(out)
    settings = current_settings(options.course, earlier.settings, options.stage)
    course, before = settings.course, earlier.settings.course
    was, now = (each.stage.name if each.stage else None for each in (before, course))
    if earlier.results and was != now:
        holds = f"the stage {was}" if was else "the whole assignment"
        raise UsageError(f"{out} holds the marks for {holds}. Give each stage an --out of its own.")
    check_waivers(course)
    hand_ins, ignored = find_hand_ins(options.hand_ins)
    if out.resolve().is_relative_to(options.hand_ins.resolve()):
        raise UsageError(f"--out must lie outside {options.hand_ins}, which is never changed.")
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out must be a folder, and {out} is a file.")
    # If the marks will be refused, that should not wait until the end.
    read_marks(out, course, {each.student: each.name for each in hand_ins}, earlier.results)
    out.mkdir(parents=True, exist_ok=True)

    results, fresh, pieces = list[Result](), 0, dict[str, Pieces]()
    try:
        with closing(grade_all(hand_ins, course, out, options.jobs or usable_cores())) as graded:
            for result, is_fresh, own in _with_progress_bar(graded, len(hand_ins)):
                results.append(result)
                fresh, pieces[result["student"]] = fresh + is_fresh, own
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to carry on from here.", file=sys.stderr)
        return 130
    results.sort(key=lambda result: result["student"])
    partners = _partners(hand_ins)
    results = [{**result, "partners": partners[result["student"]]} for result in results]
    results = with_earlier_times(with_likeness(results, pieces, course), earlier.results)
    write_comparisons(out, results, pieces, course)
    (_, results), warnings = publish(
        out, Graded(settings, results), earlier.results, options.confirm
    )
    if gone := {r["student"] for r in earlier.results} - {r["student"] for r in results}:
        warnings.append(
            f"Not in this class, so no longer in the results: {', '.join(sorted(gone))}."
        )

    unchanged = f" ({len(results) - fresh} unchanged)" if fresh < len(results) else ""
    seconds = time.monotonic() - began
    what = counted(len(results), "hand-in") + unchanged + f" for {now}" * bool(now)
    print(f"Graded {what} in {seconds:.1f} s.")
    print(f"Settings: {settings.path or 'the defaults, as there is no course.toml here'}.")
    if ignored:
        warnings.append(f"Not taken as hand-ins: {', '.join(ignored)}.")
    warnings += [] if options.course else settings_warnings(settings)
    warnings += _about_stages(course)
    changed = list(changes(earlier.results, results, before, course))
    if earlier.results:
        changed.insert(0, "Marks that changed:" if changed else "No mark changed.")
    for line in (
        *changed,
        *_summary(results),
        *warnings,
        protections_line(protections_of(results)),
    ):
        print(one_line(line))
    print(f"Open {out / 'index.html'}. To mark by hand, run: cardlab mark {out}")
    return 3 if any(map(has_error, results)) else 0


def _partners(hand_ins: list[HandIn]) -> dict[str, list[str]]:
    """Gradescope lists each submitter of a joint hand-in."""
    sharing: dict[object, list[str]] = {}
    for each in hand_ins:
        sharing.setdefault(tuple(each.items) or each.student, []).append(each.student)
    return {one: [s for s in team if s != one] for team in sharing.values() for one in team}


def _about_stages(course: Course) -> list[str]:
    if course.stages and not course.stage:
        return ["With no --stage, every part was marked, and the stages' due dates were not used."]
    staged = {part for stage in course.stages for part in stage.parts}
    rest = ", ".join(part for part in course.assigned if part not in staged)
    return [f"In no stage, so never marked with --stage: {rest}."] if course.stage and rest else []


def _with_progress_bar(graded: Iterable[Finished], total: int) -> Iterable[Finished]:
    if not sys.stderr.isatty():
        return graded
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would not survive the fork.
    return tqdm(graded, total=total, unit=" hand-in")


def _earlier_run(out: Path) -> Graded:
    if (out / RESULTS).exists():
        return load_graded(out)
    for name in OUTPUTS:
        if (out / name).exists():
            raise UsageError(f"{out / name} is not ours to replace. Choose another --out.")
    return Graded(Settings(Course()), [])


def _summary(results: list[Result]) -> list[str]:
    marked = [result for result in results if not has_error(result)]
    lines = [spread(marked)] if marked else []
    if mistakes := common_mistakes(results)[:3]:
        named = (f"{name} ({len(students)})" for name, students in mistakes)
        lines.append(f"Commonest mistakes: {', '.join(named)}.")
    if alike := sum(bool(result["similar"]) for result in results):
        lines.append(
            f"Code that is like another's: {counted(alike, 'hand-in')}, on the class page."
        )
    if flagged := [result for result in results if open_flags(result)]:
        lines.append(f"For a person to look at ({len(flagged)}):")
        lines += [f"  {r['student']}: {open_flags(r)[0][:200]}" for r in flagged[:_MOST_LISTED]]
        lines += ["  ... and more, on the class page."] * (len(flagged) > _MOST_LISTED)
    return lines
