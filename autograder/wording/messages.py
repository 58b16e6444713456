"""Puts a verdict into a beginner's words. Every message about a check is made here."""

import ast
from collections.abc import Iterable

from autograder.checking.verdicts import (
    BadSyntax,
    Crash,
    Finding,
    Halted,
    NotStarted,
    OurFault,
    Remark,
    Verdict,
    WrongValue,
)
from autograder.sandbox.replies import Raised
from autograder.sandbox.runner import Cause, Stopped
from autograder.source.program import Place, Program
from autograder.source.queries import statements_around

_LONGEST = 2000
_CAUSES: dict[Cause, str] = {
    "cpu": "did not finish in time",
    "waiting": "was still waiting for something at the end of the time limit",
    "output": "printed more than the limit allows",
    "memory": "used more memory than the limit allows",
    "threads": "started too many threads",
    "files": "wrote more to files than the limit allows",
    "exit": "ended the whole program",
    "garbled": "stopped the grader from working properly",
    "submission": "was not run, because this part had already used all of its time",
}
_EXCEPTIONS = {
    "MemoryError": _CAUSES["memory"],
    "SystemExit": "ended the whole program with `exit()`",
    "SleptTooLong": "tried to sleep for longer than the time limit",
    "AskedForInput": "asked for keyboard input",
    "NotImplementedError": "reached a TODO that is not done yet",
}


def listed(items: Iterable[object]) -> str:
    """Such as "a", "a and b" or "a, b and c"."""
    words = list(map(str, items))
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 2 else words)


def listed_as_code(names: Iterable[str]) -> str:
    return listed(f"`{name}`" for name in names)


def message_for(verdict: Verdict, program: Program) -> str:
    """A sentence, and below it the student's line, if there is one."""
    versions = "a correct version" if len(verdict.replaced) == 1 else "correct versions"
    correct = f"{versions} of {listed_as_code(verdict.replaced)}" if verdict.replaced else ""
    if verdict.finding is None:
        return f"Marked with {correct} instead of yours." if correct else ""
    message = _sentence(verdict.finding, program, verdict.mistake)[:_LONGEST]
    if verdict.status == "todo" and verdict.place:
        around = statements_around(program.sources[verdict.place[0]], verdict.place[1])
        for function in (each for each in around if isinstance(each, ast.FunctionDef)):
            message = f"`{function.name}` is not written yet: it still has its TODO."
    if verdict.place:
        message += f"\n{program.quote(verdict.place)}"
    elif isinstance(verdict.finding, BadSyntax):
        message += f"\n{program.origin(verdict.finding.module)}"
    if verdict.waiting_on:
        first = "Finish that part first, because it may be the cause of this problem"
        return f"waiting on {verdict.waiting_on}. {first}: {message}"
    return f"This fails even with {correct}. With your own code: {message}" if correct else message


def _sentence(finding: Finding, program: Program, mistake: str | None) -> str:
    match finding:
        case Remark(text):
            return text
        case WrongValue(call, got, expected):
            return f"{call} returned {got}; it should be {expected}."
        case Crash(_, raised, left_out) if raised.kinds[0] in ("MissingName", "BrokenModule"):
            return f"{raised.text}." + (
                f"\n{left_out_note(program, *left_out)}" if left_out else ""
            )
        case Crash(call, raised) if raised.is_a("NotImplementedError") and mistake:
            return f"{call} was stopped by a `raise NotImplementedError`."
        case Crash(call, raised):
            return f"{call} {_what_it_did(raised)}. {raised.slip[1] if raised.slip else ''}".strip()
        case Halted(call, kept_asking=True):
            return f"{call} asked for keyboard input again and again."
        case Halted(call, cause, kept_printing=True):
            return f"{call} {_CAUSES[cause]}, and kept printing."
        case Halted(call, cause):
            return f"{call} {_CAUSES[cause]}."
        case BadSyntax(_, kind, text):
            return f"{kind}: {text}"
        case NotStarted(part) if part not in program.sources:
            return f"{part}.py was not found."
        case NotStarted(part):
            return f"{program.origin(part)} is not started."
        case OurFault(reason):
            return f"This is a problem in the grader, and not in your code: {reason[:450]}."


def why_it_stopped(cause: Cause, line: int) -> str:
    where = f" at line {line}" if line else ""
    return f"Your code {_CAUSES[cause]}, so it was stopped{where}."


def left_out_note(program: Program, place: Place, reason: Raised | Stopped) -> str:
    if isinstance(reason, Raised):
        happened = _what_it_did(reason)
    else:
        happened = _EXCEPTIONS["AskedForInput"] if reason.progress.asked else _CAUSES[reason.cause]
    return f"{program.quote(place)} -- when this code was loaded, it {happened}, so it was left out"


def syntax_note(program: Program, module: str, error: SyntaxError) -> str:
    where = program.quote((module, error.lineno)) if error.lineno else program.origin(module)
    return f"{type(error).__name__}: {error.msg} -- {where}"


def _what_it_did(raised: Raised) -> str:
    return _EXCEPTIONS.get(raised.kinds[0], f"raised {raised}".rstrip("."))
