"""Finds the written answers in a text. Nothing that the student wrote is dropped."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from autograder.assignment.catalogue import public_cases
from autograder.assignment.parts import QUESTIONS

PLACEHOLDER = "YOUR ANSWER HERE"
UNNUMBERED = 0
_NUMBERED = re.compile(
    r"(?P<style>\s{0,3}#{1,6}\s*|)(?P<bold>[*_]{0,2})\s{0,3}(?P<label>(?:question|answer|q)\.?\s?#?)?"
    r"\(?(?P<number>[1-9])(?![.,]?\d|\w)(?:\s*\((?:cont\w*\.?|[\d.]+ points?)\))?"
    r"(?P<end>\s?[-.:)\u2013\u2014\uff0e\uff1a\u3001]+)?[*_]{0,2}[.:]?(?P<rest>.*)",
    re.IGNORECASE,
)
Answers = list[tuple[int, str]]  # Pieces of text, each with its question's number.


class _Number(NamedTuple):
    """A line that starts with a number: a question's heading, or a step within an answer."""

    number: int
    style: str
    is_certain: bool  # It says "Question" or "Answer", or quotes the question.
    rest: str


def read_answers(text: str, first: int = UNNUMBERED) -> Answers:
    """Text above any heading goes to `first`. If that is a question, the text is already
    placed, and only a line that is certain to be a heading starts another answer."""
    lines = text.split("\n")
    found = {at: number for at, line in enumerate(lines) if (number := _numbered(line))}
    found = {at: number for at, number in found.items() if number.is_certain or not first}
    if [each[:3] for each in found.values()] == [(1, "", False)] * len(QUESTIONS):
        # Markdown shows a list whose items are all "1." as 1, 2, 3, 4.
        found = {at: found[at]._replace(number=n) for at, n in zip(found, QUESTIONS, strict=True)}
    headings = set(_headings(found))
    pieces: list[tuple[int, list[str]]] = [(first, [])]
    for at, line in enumerate(lines):
        if at in headings:
            pieces.append((found[at].number, [found[at].rest]))
        else:
            pieces[-1][1].append(line)
    return [(number, own) for number, body in pieces if (own := _own_words(number, body))]


def labelled_number(line: str) -> int | None:
    found = _numbered(line)
    return found.number if found and found.is_certain else None


def with_numbers_quoted(text: str) -> str:
    """So that none of its lines can be taken for a question's heading."""
    return "\n".join(f"> {line}" if _numbered(line) else line for line in text.split("\n"))


def is_printed(line: str) -> bool:
    """Is this one of the lines that the handed-out notebooks and answers.md come with?"""
    return fingerprint(line) in public_cases("questions")["printed"]


def fingerprint(line: str) -> int:
    """Commands in backquotes are left out, since they differ from course to course."""
    letters = _letters(re.sub("`.*?`", "", line)) or _letters(line)
    return zlib.crc32(letters.encode("utf-8", "replace"))


def _numbered(line: str) -> _Number | None:
    for asked_as, (title, _) in (
        public_cases("questions")["asked"].items() if line[:1] == "#" else ()
    ):
        if _letters(line) == _letters(title):
            return _Number(int(asked_as), "##", True, "")
    found = _NUMBERED.fullmatch(line)
    if not found or not (
        found["style"] or found["bold"] or found["end"] or not found["rest"].strip()
    ):
        return None
    number, style, rest = (
        int(found["number"]),
        found["style"].strip() + found["bold"],
        found["rest"],
    )
    asked = [_letters(text) for text in public_cases("questions")["asked"].get(str(number), ())]
    is_title = _letters(rest) in asked
    # Part of the title, or the question's start. Any other of its words could be the answer.
    is_quoted = asked and (_letters(rest) in asked[0] or asked[1].startswith(_letters(rest)))
    if is_title or (style and is_quoted):
        rest = ""
    rest = rest.strip().removesuffix(found["bold"]) if found["bold"] else rest
    return _Number(number, style, number in QUESTIONS and (is_title or bool(found["label"])), rest)


def _headings(found: dict[int, _Number]) -> Iterator[int]:
    """Numbers that start again from 1 inside an answer are its steps."""
    current: _Number | None = None
    step: _Number | None = None
    seen: set[int] = set()
    for at, line in found.items():
        if current and not line.is_certain:
            same_style = line.style == current.style and (line.style or not current.is_certain)
            comes_again = any(n[:2] == line[:2] for later, n in found.items() if later > at)
            is_next = same_style and line.number == current.number + 1 and not comes_again
            goes_on = step and (line.number, line.style) == (step.number + 1, step.style)
            restarts = line.number == 1 and (1 in seen or not same_style)
            if restarts or (goes_on and not is_next):
                step = line
                continue
            is_list_item = not line.style and not same_style
            if is_list_item or (line.number in seen and not same_style):
                continue
        if line.number in QUESTIONS:
            current, step = line, None
            seen.add(line.number)
            yield at


def _own_words(number: int, lines: list[str]) -> str:
    """Without the question, the placeholder, and whatever else was there to begin with."""
    question = public_cases("questions")["asked"].get(str(number), ["", ""])[1]
    kept = []
    for line in lines:
        quoted = _letters(line) if line.lstrip().startswith(">") else ""
        is_question = len(quoted) > 12 and quoted in _letters(question)
        own = line.replace(PLACEHOLDER, "").replace(question, "")
        if not line.strip() or not (is_question or is_printed(line) or own.strip() in ("", ">")):
            kept.append(own)
    is_only_a_title = all(not line.strip() or line.startswith("# ") for line in kept)
    return "" if is_only_a_title and not number else "\n".join(kept).strip()


def _letters(text: str) -> str:
    return "".join(re.findall(r"\w", text.casefold()))
