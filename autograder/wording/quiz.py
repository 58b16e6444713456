"""A question about a student's own code, in words."""

import ast
import re
import textwrap
from string import ascii_lowercase
from typing import NamedTuple

from autograder.checking.quiz import Question
from autograder.common import syntax
from autograder.common.escaping import for_terminal
from autograder.source.program import Program
from autograder.wording.tracing import keys_to

NO_QUESTIONS = "There are no questions for {}: no small run of it gives a clear one."
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


class Asked(NamedTuple):
    """It is read in the order of these fields, from `file` to `choices`."""

    file: str
    listing: list[tuple[int, str]]  # The student's lines, with their numbers. 0 is a gap.
    lead: str
    code: str
    notes: list[str]  # What the reader needs to know, and cannot see.
    text: str
    choices: list[str]
    right: int
    why: str
    line: int
    is_of_a_change: bool

    @property
    def letters(self) -> str:
        return ascii_lowercase[: len(self.choices)]

    @property
    def numbered(self) -> str:
        width = len(str(self.listing[-1][0]))
        return "\n".join(f"{n:>{width}} | {line}" if n else "" for n, line in self.listing)

    def feedback(self, chosen: int) -> str:
        if chosen == self.right:
            return f"Right. {self.why}"
        return f"No, the answer is ({self.letters[self.right]}). {self.why}"


def asked(question: Question, program: Program) -> Asked:
    listing = _listing(program.sources[question.part], question.functions)
    lead, text, why = _sentences(question)
    choices = list(question.choices)
    if question.kind in ("runs", "never-runs"):
        choices = [f"Line {n}: {program.line((question.part, int(n)))}" for n in choices]
    elif question.kind == "which-change":
        choices = [f"Line {each.replace(' | ', ' became: ', 1)}" for each in choices]
    code = "\n".join([question.code, *choices, *(line for _, line in listing)])
    notes = [_constants_in(code, program), _draws(question)]
    notes += keys_to([*question.choices, text, question.code], program)
    return Asked(
        program.origin(question.part),
        [(number, for_terminal(line)) for number, line in listing],
        for_terminal(lead),
        question.code,
        list(filter(None, notes)),
        for_terminal(text),
        list(map(for_terminal, choices)),
        question.right,
        for_terminal(why),
        question.line,
        question.change is not None,
    )


def _sentences(question: Question) -> tuple[str, str, str]:
    """What stands above the code that is run, the question, and the reason for its answer."""
    line, details, answer = question.line, question.details, question.choices[question.right]
    lead = "This code is run:"
    match question.kind:
        case "value":
            name, time = details["expression"], _ORDINALS[int(str(details["time"])) - 1]
            when = f" for the {time} time" if details["times"] != 1 else ""
            before = f" Just before that, it was {details['before']}." if details["before"] else ""
            text = f"What is `{name}`, just after line {line} has run{when}?"
            return lead, text, f"After that line, `{name}` is {answer}.{before}"
        case "rounds":
            first = details["first"]
            text = f"How many times does the loop at line {line} run its first line, line {first}?"
            return lead, text, f"Line {first} {_runs(answer)}."
        case "runs":
            why = f"Line {line} {_runs(details['times'])}. The other choices never run."
            return lead, "Only one of these lines runs. Which one?", why
        case "never-runs":
            why = f"Line {line} never runs. Each of the other choices does."
            return lead, "One of these lines does NOT run. Which one?", why
    assert question.change
    was, now = (_outcome(str(details[key])) for key in ("was", "now"))
    if question.kind == "which-change":
        text = (
            f"With your code, this {was}. Then someone changed one line of your code, and now "
            f"it {now}. Which change was it?"
        )
        return lead, text, f"Of these changes, only the one at line {line} gives that result."
    lead = f"Suppose that line {line} is changed to this:\n    {question.change.text.strip()}"
    lead += "\nEach choice below is run separately, after this code:" if question.code else ""
    text = "The change affects the result of only one choice. An error is a result too. Which one?"
    return lead, text, f"With your code it {was}. With the change it {now}."


def _runs(times: object) -> str:
    words = {"0": "never runs", "1": "runs once", "2": "runs twice"}
    return words.get(str(times), f"runs {times} times")


def _outcome(result: str) -> str:
    return result if result.startswith("raises ") else f"gives {result}"


def _draws(question: Question) -> str:
    if not question.draws:
        return ""
    return f"The calls of the random generator give {', then '.join(question.draws)}."


def _listing(source: str, definitions: tuple[int, ...]) -> list[tuple[int, str]]:
    """Those functions, without their docstrings, empty lines and lines of comment."""
    lines, listing = source.split("\n"), list[tuple[int, str]]()
    for _, function in syntax.functions_of(syntax.body_of(source)):
        if function.lineno in definitions:
            texts = filter(syntax.is_docstring, function.body)
            left_out = {n for t in texts for n in range(t.lineno, (t.end_lineno or 0) + 1)}
            left_out.discard(function.lineno)
            numbers = [
                number
                for number in range(function.lineno, (function.end_lineno or 0) + 1)
                if number not in left_out and lines[number - 1].strip()[:1] not in ("", "#")
            ]
            code = textwrap.dedent("\n".join(lines[n - 1].expandtabs(4).rstrip() for n in numbers))
            listing += [(0, ""), *zip(numbers, code.split("\n"), strict=True)]
    return listing[1:]


def _constants_in(code: str, program: Program) -> str:
    """The value of each constant that is named there, since the listing leaves those out."""
    known: dict[str, str] = {}
    for body in map(syntax.body_of, program.sources.values()):
        classes = [(f"{n.name}.", n.body) for n in body if isinstance(n, ast.ClassDef)]
        for owner, block in (("", body), *classes):
            known |= {f"{owner}{name}": value for name, value in _literals(block).items()}

    def named_in(text: str) -> dict[str, str]:
        words = set(re.findall(r"\w+", text))
        return {name: value for name, value in known.items() if name.split(".")[-1] in words}

    values = named_in(" ".join([code, *named_in(code).values()]))  # A table may name others.
    said = ", ".join(f"{name} is {value}" for name, value in values.items())
    return for_terminal(f"{said}.") if said else ""


def _literals(block: list[ast.stmt]) -> dict[str, str]:
    found = {}
    for node in block:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            names, text = syntax.bound_names(node), syntax.text_of(node.value)
            if (
                len(names) == 1
                and names[0].isupper()
                and text.strip("'").lower() != names[0].lower()
            ):
                found[names[0]] = text if len(text) <= 300 else f"{text[:300]}..."
    return found


def question_text(question: Asked, number: int, total: int) -> str:
    def wrapped(text: str) -> str:
        lines = text.split("\n")  # An indented one is code.
        return "\n".join(each if each[:1] == " " else textwrap.fill(each, 78) for each in lines)

    choices = (
        f"  ({letter}) {choice}".replace("\n", "\n      ")
        for letter, choice in zip(question.letters, question.choices, strict=True)
    )
    paragraphs = [
        f"Question {number} of {total}. This is your code, in {question.file}:",
        question.numbered,
        wrapped(question.lead),
        textwrap.indent(question.code, "    "),
        "\n".join(map(wrapped, question.notes)),
        wrapped(question.text),
        "\n".join(choices),
    ]
    return "\n\n".join(filter(None, paragraphs))
