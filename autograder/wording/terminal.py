"""A result in the terminal: progress by part, then the first thing to fix."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from autograder.assignment.parts import TESTS
from autograder.checking.verdicts import SETTLED
from autograder.common.escaping import counted, for_terminal, one_line
from autograder.common.installation import COMMAND
from autograder.sandbox.runner import is_confined
from autograder.wording.results import CheckResult, FaultResult, FrameResult, PartResult, Result
from autograder.wording.stages import StageView, totals

_COLOURS = {"green": "32", "red": "31", "yellow": "33", "dim": "2", "bold": "1"}
STATUS_WORDS = {
    "passed": "ok", "skipped": "skipped", "failed": "FAILED", "todo": "to do",
    "waiting": "waiting", "timeout": "TOO SLOW", "crashed": "CRASHED", "error": "ERROR",
}  # fmt: skip
_STATUS_COLOURS = {"passed": "green", "skipped": "dim", "todo": "dim", "waiting": "yellow"}
OWN_TEST_FAILS = "One of your own tests does not pass."
_BAR, _MOST_LINES, _MOST_ROWS = 10, 4, 12


class Commands(NamedTuple):
    hint: str
    trace: str
    order: str = ""
    quiz: str = ""
    shows_files: bool = True


IN_TERMINAL = Commands(
    hint=f"{COMMAND} hint {{}}",
    trace=f"{COMMAND} trace {{}}",
    order=f"{COMMAND} hint {{}} --order {{}}",
    quiz=f"{COMMAND} quiz {{}}",
)
IN_NOTEBOOK = Commands(
    hint='hint("{}")',
    trace='trace("{}")',
    order='hint("{}", order="{}")',
    quiz='quiz("{}")',
    shows_files=False,
)


def paint(text: str, colour: str) -> str:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    is_able = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if wanted and is_able else text


def protections_line(protections: list[str]) -> str:
    if not protections:
        return "Protections: none needed, as no code was run."
    active = ", ".join(["time, memory and output limits", "Python-level guard", *protections[1:]])
    return f"Protections: {active}." + ("" if is_confined(protections) else " Not confined.")


def progress(result: Result, every_check: bool = False, view: StageView | None = None) -> str:
    lines = []
    for part in result["parts"]:
        lines.append(_part_row(part))
        lines += [check_row(check) for check in part["checks"] if every_check]
    for label, score, most in totals(result, view):
        lines.append(paint(f"{one_line(label):<{17 + _BAR + 2}} {_marks(score, most)}", "bold"))
    return "\n".join(lines)


def summary(result: Result, every_check: bool = False, commands: Commands = IN_TERMINAL) -> str:
    pieces = [overview(result, every_check), verdict(result), where_to_look(result, commands)]
    return "\n".join(filter(None, pieces))


def overview(result: Result, every_check: bool = False, view: StageView | None = None) -> str:
    lines = [progress(result, every_check, view)]
    if result["notes"]:
        lines += ["", *(paint(f"Note: {one_line(note)}", "yellow") for note in result["notes"])]
    return "\n".join(lines)


def verdict(result: Result, own_test_fails: bool = False) -> str:
    """The heading and the first failure, as known before the search for the faulty line."""
    if found := first_to_fix(result):
        return "\n".join(["", paint(heading(*found), "bold"), *failure(found[1])])
    if own_test_fails:
        return "\n" + paint(OWN_TEST_FAILS, "yellow")
    if result["notes"]:
        return "\n" + paint("All checks pass. But read the notes above.", "green")
    return "\n" + paint("All checks pass.", "green")


def heading(part: str, check: CheckResult) -> str:
    kind = "Next to do" if check["status"] == "todo" else "First thing to fix"
    return f"{kind}, in {part}: {title_of(check)}"


def title_of(check: CheckResult) -> str:
    return "Python cannot read the file" if check["mistake"] == "syntax-error" else check["title"]


def advice_for(check: CheckResult) -> str:
    is_general = check["mistake"] == "syntax-error" and check["explanation"]
    return " ".join(filter(None, [check["explanation"], None if is_general else check["advice"]]))


def failure(check: CheckResult) -> list[str]:
    """The lines about one failure. Its call to type is left out if the screen would overflow."""
    lines = "\n".join(_what_happened(check)).split("\n")
    example = [f"    {line}" for line in for_terminal(check["example"]).splitlines()]
    rows = sum(1 + len(line) // 80 for line in [*lines, *example])
    fits = example and rows <= _MOST_ROWS and not check["calls"]
    return [*lines, "", "  A call that you can try:", *example] if fits else lines


def _what_happened(check: CheckResult) -> Iterator[str]:
    said, *quoted = for_terminal(check["message"]).split("\n")
    yield _wrapped(said)
    yield from (f"    {one_line(line)}" for line in marked_calls(check))
    for line in chain_of_calls(check["trace"]) if check["trace"] else quoted[:_MOST_LINES]:
        yield paint(f"    {one_line(line)}", "yellow")
    yield from (f"  {line}" for line in what_was_printed(check["printed"], _MOST_LINES))
    if check["edge"]:
        yield _wrapped(for_terminal(check["edge"]))
    if advice := advice_for(check):
        yield from ("", _wrapped(for_terminal(advice)))


def marked_calls(check: CheckResult) -> list[str]:
    """A run that was cut short, by a TODO or a limit, may never have reached the last call."""
    if check["status"] != "failed":
        return [] if check["status"] == "todo" else check["calls"]
    *before, last = check["calls"] or [""]
    return [*before, f"{last}   # <-- this call goes wrong"] if last else []


def what_was_printed(printed: str, most: int) -> list[str]:
    lines = [f"  {line[:95]}" for line in for_terminal(printed).splitlines()]
    shown = [*lines[:most], "  ... and more"] if len(lines) > most else lines
    return ["Your code printed:", *shown] if shown else []


def chain_of_calls(frames: list[FrameResult]) -> Iterator[str]:
    """The line of the part being checked, and then the line that raised."""
    # If it was raised in another file, the part's own last call is the nearest to the fault.
    own = [at for at, each in enumerate(frames) if each["file"] == frames[0]["file"]]
    if own and own[-1] < len(frames) - 1:
        frames = frames[own[-1] :]
    links = ["", "which called " if len(frames) == 2 else "which led to "]
    for link, frame in zip(links, frames[:1] + frames[1:][-1:], strict=False):
        yield f"{link}{frame['file']}, line {frame['line']}: {frame['code']}"
        if frame["values"]:
            yield (
                "    "
                + ", ".join(f"{name} = {value}" for name, value in frame["values"].items())[:150]
            )


def lead_lines(check: CheckResult) -> list[str]:
    said = for_terminal(check["where_text"]).splitlines()
    return [*(paint(f"  {line}", "bold") for line in said[:1]), *map(_wrapped, said[1:])]


def _other_faults(result: Result, name: str, check: CheckResult) -> list[FaultResult]:
    """The part's certain faults, apart from those on lines that `where_text` has named."""
    part = next(each for each in result["parts"] if each["name"] == name)
    repaired = part["repair"]["lines"] if part["repair"] else []
    named = repaired if check["where"] in repaired else [check["where"]]
    return [f for f in part["faults"] if {"file": f["file"], "line": f["line"]} not in named]


def _fault_lines(faults: list[FaultResult], has_lead: bool) -> Iterator[str]:
    """The first in full, if no other line has been named. The rest can wait for their turn."""
    if faults and not has_lead:
        first, *faults = faults
        said = (
            f"Line {first['line']} of {first['file']} has a mistake, but it may not be the cause."
        )
        yield _wrapped(for_terminal(f"{said} {first['text']}"))
    for file in dict.fromkeys(fault["file"] for fault in faults):
        numbers = [str(fault["line"]) for fault in faults if fault["file"] == file]
        more = f" and {len(numbers) - _MOST_ROWS} more" if len(numbers) > _MOST_ROWS else ""
        listed = ", ".join(numbers[:_MOST_ROWS])
        yield _wrapped(for_terminal(f"Other lines of {file} that have a mistake: {listed}{more}."))


def where_to_look(result: Result, commands: Commands = IN_TERMINAL, lines_shown: int = 0) -> str:
    """`lines_shown` of its lead_lines() have been printed already."""
    if (found := first_to_fix(result)) is None:
        return ""
    part, check = found
    faults = _other_faults(result, part, check) if check["status"] != "todo" else []
    lines = [*lead_lines(check), *_fault_lines(faults, bool(check["where"]))]
    offers = []
    if commands.hint and part != TESTS:
        offers.append(f"Stuck? Try: {commands.hint.format(part)}")
    if check["steps"]:
        offers.append(f"To watch it run: {commands.trace.format(part)}")
    stuck = "   ".join(offers)
    ending = [paint(line, "dim") for line in (_reading(check, commands), stuck) if line]
    whole = [line for block in (lines, ending) if block for line in ("", *block)]
    return "\n".join(whole[lines_shown + 1 if lines_shown else 0 :])


def _reading(check: CheckResult, commands: Commands) -> str:
    if (lesson := check["lesson"]) is None:
        return ""
    if not lesson["section"]:
        return f"The lesson is {lesson['file']}." if commands.shows_files else ""
    place = f"in {lesson['file']}" if commands.shows_files else "above"
    return f'Read again: "{lesson["section"]}", {place}.'


def _marks(score: float, most: float) -> str:
    return f"{score:>4g}/{most:<4g}"


def _part_row(part: PartResult) -> str:
    share, state, colour = standing(part)
    bar = f"[{'#' * int(_BAR * share):.<{_BAR}}]"
    marks = _marks(part["score"], part["max_score"])
    return f"{part['name']:<17}{paint(bar, colour)} {marks} {paint(state, colour)}"


def standing(part: PartResult) -> tuple[float, str, str]:
    """How far along it is, that in words, and a colour."""
    statuses = [check["status"] for check in part["checks"] if check["status"] != "skipped"]
    passed = statuses.count("passed")
    share = (
        part["score"] / part["max_score"] if part["max_score"] else passed / (len(statuses) or 1)
    )
    to_fix = len(statuses) - passed - statuses.count("todo") - statuses.count("waiting")
    if passed == len(statuses):
        return share, "done", "green"
    if to_fix:
        return share, f"{counted(to_fix, 'check')} to fix", "red"
    if "waiting" in statuses:
        earlier = next(filter(None, (check["waiting_on"] for check in part["checks"])))
        return share, f"waiting on {earlier}", "yellow"
    return share, "more to do" if passed else "to do", "dim"


def check_row(check: CheckResult) -> str:
    word = f"{STATUS_WORDS[check['status']]:<9}"
    return f"  {paint(word, _STATUS_COLOURS.get(check['status'], 'red'))}{check['title']}"


def first_to_fix(result: Result) -> tuple[str, CheckResult] | None:
    """The check to show: in the first unfinished part, a real failure comes before a TODO."""
    for part in result["parts"]:
        if open_checks := [check for check in part["checks"] if check["status"] not in SETTLED]:
            return part["name"], min(open_checks, key=lambda check: check["status"] == "todo")
    return None


def paragraphs(texts: list[str]) -> str:
    """The texts, wrapped for the terminal. An indented line is code, and is not wrapped."""
    lines = (line for text in texts for line in ["", *for_terminal(text).split("\n")])
    return "\n".join(line if line[:1] in " " else _wrapped(line, "") for line in lines)


def _wrapped(text: str, margin: str = "  ") -> str:
    width = min(shutil.get_terminal_size().columns, 100) - 1
    glued = re.sub(r"(?<=[0-9?]) (?=[0-9?])", "\0", text)  # A row of numbers stays on one line.
    filled = textwrap.fill(glued, max(width, 40), initial_indent=margin, subsequent_indent=margin)
    return filled.replace("\0", " ")
