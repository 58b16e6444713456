"""`grade`: add hand-ins to a class, and bring all of it up to date."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from autograder.assignment.course import Course, Settings
from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.sandbox import confinement
from autograder.sandbox.process import usable_cores
from autograder.staff.cases import seed
from autograder.staff.commands.shared import confirm, held_lines, say
from autograder.staff.folder import stored
from autograder.staff.folder.attempts import Record
from autograder.staff.folder.opening import (
    current_settings,
    new_folder,
    open_if_ours,
    settings_warnings,
)
from autograder.staff.folder.sheet_marks import read_sheets
from autograder.staff.grade.arrivals import Arrivals, sent_by_hand, student_named, take_in
from autograder.staff.grade.batch import grade_all
from autograder.staff.grade.one_student import Finished, Job, marking_settings
from autograder.staff.grade.waivers import check_waivers
from autograder.staff.intake import HandIn, find_hand_ins
from autograder.staff.ledger.actions import Decisions
from autograder.staff.marks.final import Final
from autograder.staff.pages.comparisons import write_comparisons
from autograder.staff.pages.publish import changed_marks, publish
from autograder.staff.pages.summary import common_mistakes, similar_pairs, spread
from autograder.staff.release.proof import prove
from autograder.staff.similarity import likenesses
from autograder.wording.results import has_error, protections_of
from autograder.wording.terminal import protections_line

_MOST_LISTED = 10


def run(options: Namespace) -> int:
    began, out = time.monotonic(), options.out
    _check_out(out, options.hand_ins)
    folder = open_if_ours(out, lambda: current_settings(options.course, None, options.stage))
    earlier = folder.settings if folder and folder.has_class else None
    settings = current_settings(options.course, folder, options.stage)
    _check_same_work(out, earlier, settings.course)
    check_waivers(settings.course)
    before, decisions = (folder.records(), folder.decisions) if folder else ({}, Decisions())
    hand_ins, ignored = _hand_ins(options, settings.course, before, decisions)
    confinement.choose(settings.course, options.unconfined)
    folder = folder or new_folder(out)
    settings = _with_seed(settings, options.hand_ins)
    course = settings.course
    if not course.assignment.is_default:  # Our own tests prove that one.
        prove(course)
    read_sheets(folder, course, {each.student: each.name for each in hand_ins})

    arrivals = take_in(out, hand_ins, before, options.replace or options.student is not None)
    records = _without_dropped(arrivals.records, options.drop)
    for named in options.confirm:  # A slip there should not wait until the end.
        student_named(named, records, "--confirm")
    if earlier:
        _check_can_regrade(records, earlier.course, course)
    jobs = [Job(student, record) for student, record in records.items() if not record.is_dropped]
    try:
        with closing(grade_all(jobs, course, out, options.jobs or usable_cores())) as graded:
            finished = sorted(_with_progress_bar(graded, len(jobs)), key=lambda each: each.student)
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to carry on from here.", file=sys.stderr)
        return 130
    pieces = {each.student: each.pieces for each in finished}
    partners = {each.student: each.record.attempts[-1].partners for each in finished}
    similar = likenesses(pieces, partners, course)
    records |= {
        each.student: replace(each.record, similar=similar[each.student]) for each in finished
    }
    folder.save_class(settings, records)
    _remove_old_results(out, before, records)
    warnings = read_sheets(folder)
    confirm(folder, options.confirm)
    finals = folder.finals()
    write_comparisons(folder, pieces)

    unchanged = sum(not each.is_fresh for each in finished)
    what = counted(len(finished), "hand-in") + (f" ({unchanged} unchanged)" if unchanged else "")
    if course.stage:
        what += f" for {course.stage.name}"
    say([f"Graded {what} in {time.monotonic() - began:.1f} s."])
    say([f"Settings: {settings.path or 'the defaults, as there is no course.toml here'}."])
    if earlier:
        say(_about_the_class(arrivals, before, records))
        say(changed_marks(folder, finals, with_first_marks=True) or ["No mark changed."])
    warnings = publish(folder, finals, warnings)
    if ignored:
        warnings.append(f"Not taken as hand-ins: {', '.join(ignored)}.")
    if not options.course:
        warnings += settings_warnings(settings)
    results = [final.result for final in finals]
    say([*_summary(finals, out), *warnings, *_about_stages(course)])
    say([protections_line(protections_of(results))])
    say([f"Open {out / 'index.html'}. To mark by hand, run: cardlab mark {out}"])
    return 3 if any(map(has_error, results)) else 0


def _check_out(out: Path, paths: list[Path]) -> None:
    for path in paths:
        if out.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"--out must lie outside {path}, which is never changed.")
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out must be a folder, and {out} is a file.")


def _check_same_work(out: Path, earlier: Settings | None, course: Course) -> None:
    if earlier is None:
        return
    if earlier.course.assignment.package != course.assignment.package:
        raise UsageError(
            f"{out} holds the marks for {earlier.course.assignment.title}, and this is "
            f"{course.assignment.title}. Give each assignment an --out of its own."
        )
    was, now = (each.stage.name if each.stage else None for each in (earlier.course, course))
    if was != now:
        holds = f"the stage {was}" if was else "the whole assignment"
        raise UsageError(f"{out} holds the marks for {holds}. Give each stage an --out of its own.")


def _hand_ins(
    options: Namespace, course: Course, records: Mapping[str, Record], decisions: Decisions
) -> tuple[list[HandIn], list[str]]:
    """The hand-ins in the paths that were named, and the names of the files that are nobody's."""
    if options.student is not None:
        if len(options.hand_ins) != 1:
            raise UsageError("--student takes one file or folder. Put several files in a folder.")
        return [sent_by_hand(options.hand_ins[0], options.student, records, decisions)], []
    if not options.hand_ins and not records:
        raise UsageError(f"{options.out} holds no class yet. Name the hand-ins to grade.")
    found = [
        find_hand_ins(path, course.assignment, course.deadline.zone) for path in options.hand_ins
    ]
    return [h for hand_ins, _ in found for h in hand_ins], [n for _, names in found for n in names]


def _with_seed(settings: Settings, paths: list[Path]) -> Settings:
    """Where the course's folder may not be written to, the graded folder alone keeps the seed."""
    course, home = settings.course, settings.path.parent if settings.path else Path.cwd()
    is_a_hand_in = any(home.is_relative_to(path.resolve()) for path in paths)
    if not is_a_hand_in or (home / seed.FILE_NAME).exists():
        with suppress(OSError):
            course = seed.with_seed(course, home)
    if course.seed is None:
        course = replace(course, seed=seed.new_seed())
    return settings._replace(course=course)


def _without_dropped(records: dict[str, Record], dropped: list[str]) -> dict[str, Record]:
    students = [student_named(named, records, "--drop") for named in dropped]
    records = records | {
        student: replace(records[student], is_dropped=True) for student in students
    }
    if all(record.is_dropped for record in records.values()):
        raise UsageError("That would leave nobody in the class. Grade into another folder instead.")
    return records


def _check_can_regrade(records: Mapping[str, Record], before: Course, course: Course) -> None:
    old = [s for s, r in records.items() if r.attempts[-1].is_rebuilt and not r.is_dropped]
    if old and marking_settings(before) != marking_settings(course):
        raise UsageError(
            "The settings have changed, but an earlier cardlab kept no copy of these hand-ins: "
            f"{_listed(old)}. Name their download too, this once."
        )


def _remove_old_results(out: Path, before: Mapping[str, Record], now: Mapping[str, Record]) -> None:
    for student, old in before.items():
        used = {now[student].result, now[student].result_with_earlier, ""}
        for name in {old.result, old.result_with_earlier} - used:
            (stored.home_of(out, student) / name).unlink(missing_ok=True)


def _listed(students: list[str]) -> str:
    more = len(students) - _MOST_LISTED
    return ", ".join(students[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _about_the_class(
    arrivals: Arrivals, before: Mapping[str, Record], records: Mapping[str, Record]
) -> Iterator[str]:
    dropped = [s for s, r in before.items() if records[s].is_dropped and not r.is_dropped]
    for students, said in (
        (arrivals.new, "New in the class: {}."),
        (arrivals.replaced, "Handed in again: {}."),
        (arrivals.not_used, "A later attempt was kept for: {}. --replace uses this one instead."),
        (arrivals.still_dropped, "Dropped earlier, so left out: {}. --replace takes them back."),
        (dropped, "Dropped: {}. Their work and marks stay in the folder."),
    ):
        if students:
            yield said.format(_listed(students))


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


def _summary(finals: list[Final], out: Path) -> Iterator[str]:
    results = [final.result for final in finals]
    if marked := [result for result in results if not has_error(result)]:
        yield spread(marked)
    if mistakes := common_mistakes(results)[:3]:
        named = (f"{name} ({len(students)})" for name, students in mistakes)
        yield f"Commonest mistakes: {', '.join(named)}."
    if pairs := similar_pairs(results):
        classmates = sum(pair.other is not None for pair in pairs)
        yield (
            f"Code that is alike: {counted(classmates, 'pair')} of students, and "
            f"{len(pairs) - classmates} like the solutions. See the class page."
        )
    yield from held_lines(finals, "Held, so not final yet", out, _MOST_LISTED)
