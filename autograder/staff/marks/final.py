"""The one place that adds up a total, and decides whether it is final."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.assignment.course import Course
from autograder.staff.ledger.actions import Decisions, Key
from autograder.staff.marks import lateness, owners
from autograder.staff.marks.basis import attempts_key, flag_key, work_checksum
from autograder.staff.marks.by_hand import ByHand, by_hand, comment_on, is_settled, line_comments
from autograder.staff.marks.holds import DOUBTS, Hold
from autograder.staff.marks.results import AutoResult, FinalResult, has_answer
from autograder.staff.marks.rubric import Item, rubric
from autograder.staff.marks.timing import timing_of
from autograder.submission.flags import KINDS, Flag, Risk
from autograder.wording.results import flag_from_json, tidy


class Final(NamedTuple):
    result: FinalResult  # While there are holds, its total is only the total so far.
    holds: list[Hold]


class ClassRules(NamedTuple):
    """What depends on the whole class. It is worked out once, and then serves each student."""

    course: Course
    roster: owners.Roster
    rubrics: dict[int, list[Item]]
    extensions: list[owners.Extension]
    stray_rows: dict[str, list[Hold]]  # By student.


def final_marks(results: Sequence[AutoResult], decisions: Decisions, course: Course) -> list[Final]:
    """For each student, a total, or the reasons why there is none yet. It changes nothing."""
    rules = class_rules(results, decisions, course)
    return [final_mark(result, decisions, rules) for result in results]


def class_rules(results: Sequence[AutoResult], decisions: Decisions, course: Course) -> ClassRules:
    roster, stray_rows = owners.Roster(results, decisions, course), dict[str, list[Hold]]()
    for row in decisions.value(Key("stray_rows")) or ():
        for student in owners.possible_owners(roster, row):
            details = (row["file"], row["student"] or row["name"])
            hold = Hold("stray-row", Key("row", student, row["student"]), details)
            stray_rows.setdefault(student, []).append(hold)
    rubrics = {number: rubric(decisions, course, number) for number in course.questions}
    return ClassRules(course, roster, rubrics, owners.extensions(roster, course), stray_rows)


def final_mark(result: AutoResult, decisions: Decisions, rules: ClassRules) -> Final:
    student, course = result["student"], rules.course
    marks = by_hand(result, decisions, course, rules.rubrics)
    timing = timing_of(result, marks.days_late, decisions, course.deadline, rules.extensions)
    flags = [flag_from_json(flag) for flag in result["flags"]]
    settled = [flag for flag in flags if is_settled(flag_key(student, flag), result, decisions)]
    about_work = _about_the_work(result, marks, [f for f in flags if f not in settled], course)
    worksheet = decisions.value(Key("worksheet", student)) or {}
    if worksheet.get("is_draft"):
        about_work.append(Hold("draft", Key("accepted", student, "draft")))
    if worksheet.get("is_newer") and worksheet["work"] == work_checksum(result):
        about_work.append(Hold("newer-work", Key("accepted", student, "newer-work")))
    accepted = [k for k in decisions.keys("accepted", student) if is_settled(k, result, decisions)]
    holds = [
        *(hold for hold in about_work if hold.key not in accepted),
        *marks.holds,
        *rules.stray_rows.get(student, ()),
        *timing.holds,
        *_unmarked(result, marks, course),
    ]

    adjusted = result["score"] + sum(each["by"] for each in marks.adjustments)
    earned = (adjusted if marks.override is None else marks.override) + sum(marks.written.values())
    penalty = lateness.penalty(course.deadline, timing.days or 0, earned)
    max_written = tidy(sum(course.question_points.values()))
    comments = {
        str(number): comment_on(Key("answer_comment", student, str(number)), decisions)
        for number in course.questions
    }
    final: FinalResult = {
        **result,
        "held": [{"kind": hold.kind, "text": hold.text} for hold in holds],
        "members": list(rules.roster.members.get(student, ())),
        "written": {str(number): marks.written.get(number) for number in course.questions},
        "max_written": max_written,
        "rubric": marks.rubric,
        "answer_comments": {number: text for number, text in comments.items() if text},
        "adjustments": marks.adjustments,
        "line_comments": line_comments(result, decisions),
        "override": marks.override,
        "comment": comment_on(Key("comment", student), decisions),
        "gradebook_id": marks.gradebook_id,
        "settled_flags": [flag.text for flag in settled],
        "outdated": [_column(hold.key) for hold in holds if hold.kind == "changed-work"],
        "unsettled": [hold.text for hold in holds if hold.kind in DOUBTS],
        "worksheet_time": timing.worksheet_time,
        "replaced_time": timing.replaced_time,
        "days_late": timing.days,
        "late_penalty": penalty,
        "total": tidy(earned - penalty),
        "max_total": tidy(result["max_score"] + max_written),
    }
    return Final(final, holds)


def may_be_entered(final: Final, is_provisional: bool) -> bool:
    """A total so far may be asked for, but our own failure is never given out as a low mark."""
    if is_provisional:
        return all(hold.kind != "grader-failed" for hold in final.holds)
    return not final.holds


def _about_the_work(
    result: AutoResult, marks: ByHand, flags: list[Flag], course: Course
) -> list[Hold]:
    """A score that a person has set does not depend on what the grader made of the work."""
    student, holds = result["student"], []
    set_by_hand = {each["part"] for each in marks.adjustments}
    parts = [p for p in result["parts"] if marks.override is None and p["name"] not in set_by_hand]
    lost = {part["name"] for part in parts if part["score"] < part["max_score"]}
    blank = [
        str(n) for n in course.questions if n not in marks.written and not has_answer(result, n)
    ]
    if failed := [p["name"] for p in parts if any(c["status"] == "error" for c in p["checks"])]:
        return [Hold("grader-failed", Key("override", student), (", ".join(failed),))]
    lacks = [each for each in result["lacks"] if each in lost or each in blank]
    key = attempts_key(result)
    if lacks and not marks.attempts_used and all(hold.key != key for hold in marks.holds):
        named = (f"question {each}" if each in blank else each for each in lacks)
        holds.append(Hold("missing-parts", key, (", ".join(named),)))
    lacks_an_answer = bool(blank) and marks.override is None
    risky = [flag for flag in flags if _may_have_cost_marks(flag, lost, lacks_an_answer)]
    if result["parts"]:
        is_empty = not result["started"] and len(parts) == len(result["parts"])
    else:
        is_empty = len(blank) == len(course.questions)
    if is_empty and not lacks:
        causes = [flag for flag in risky if KINDS[flag.kind].risk is not Risk.ALWAYS]
        said = f" ({'; '.join(flag.text for flag in causes)})" if causes else ""
        holds.append(Hold("nothing-started", Key("accepted", student, "nothing-started"), (said,)))
        risky = [flag for flag in risky if flag not in causes]
    return [*holds, *(Hold("flag", flag_key(student, flag), (flag.text,)) for flag in risky)]


def _may_have_cost_marks(flag: Flag, lost: set[str], lacks_an_answer: bool) -> bool:
    match KINDS[flag.kind].risk:
        case Risk.NONE:
            return False
        case Risk.PART:
            return flag.subject in lost
        case Risk.CHECKS:
            return bool(lost)
        case Risk.MISSING:
            return bool(lost) or lacks_an_answer
        case Risk.ALWAYS:
            return True


def _unmarked(result: AutoResult, marks: ByHand, course: Course) -> Iterator[Hold]:
    in_doubt = {hold.key.subject for hold in marks.holds if hold.key.kind == "answer"}
    blank = [str(number) for number in course.questions if number not in marks.written]
    if numbers := [n for n in blank if has_answer(result, n) and n not in in_doubt]:
        yield Hold("unmarked", Key("answer", result["student"], numbers[0]), (", ".join(numbers),))


def _column(key: Key) -> str:
    return f"q{key.subject}" if key.kind == "answer" else key.subject or key.kind
