"""Finds the written answers in a text. Nothing that the student wrote is dropped."""

import re
import zlib
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from autograder.assignment.folder import Assignment
from autograder.submission.answer_boxes import take_boxes

PLACEHOLDER = "YOUR ANSWER HERE"
UNNUMBERED = 0
_NUMBERED = re.compile(
    r"(?P<style>\s{0,3}#{1,6}\s*|)(?P<bold>[*_]{0,2})\s{0,3}(?P<label>(?:question|answer|q)\.?\s?#?)?"
    r"\(?(?P<number>[1-9]\d?)(?![.,]?\d|\w)(?:\s*\((?:cont\w*\.?|[\d.]+ points?)\))?"
    r"(?P<end>\s?[-.:)\u2013\u2014\uff0e\uff1a\u3001]+)?[*_]{0,2}[.:]?(?P<rest>.*)",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"\(cont\w*\.?\)", re.IGNORECASE)
Answers = list[tuple[int, str]]  # Pieces of text, each with its question's number.


class _Number(NamedTuple):
    """A line that starts with a number: a question's heading, or a step within an answer."""

    number: int
    style: str
    is_certain: bool  # It says "Question" or "Answer", or quotes the question.
    rest: str


def read_answers(text: str, assignment: Assignment) -> Answers:
    """From a file, or from loose cells. Text above any heading is UNNUMBERED."""
    boxes, text = take_boxes(text)
    asked = assignment.questions
    lines = text.split("\n")
    found = {at: label for at, line in enumerate(lines) if (label := _numbered(line, assignment))}
    if [each[:3] for each in found.values()] == [(1, "", False)] * len(asked):
        # Markdown shows a list whose items are all "1." as 1, 2, 3, 4.
        found = {at: found[at]._replace(number=n) for at, n in zip(found, asked, strict=True)}
    boxes = [(number, own.strip()) for number, own in boxes if own.strip()]
    starts = list(_headings(found, asked))
    answered = {number for number, _ in boxes}
    for start, end in pairwise([*starts, len(lines)]):
        number, style, _, rest = found[start]
        if style and _own_words(number, [rest, *lines[start + 1 : end]], assignment):
            answered.add(number)
    headings, pieces = set(starts), [(UNNUMBERED, list[str]())]
    for at, line in enumerate(lines):
        if at in headings and not _only_mentions(line, pieces[-1][0], answered, assignment):
            if _own_words(*pieces[-1], assignment):
                answered.add(pieces[-1][0])
            pieces.append((found[at].number, [found[at].rest]))
        else:
            pieces[-1][1].append(line)
    return boxes + [
        (number, own) for number, body in pieces if (own := _own_words(number, body, assignment))
    ]


def answer_as_written(number: int, text: str, assignment: Assignment) -> Answers:
    """From the cell or the file that is this question's. Only our own label and placeholder go."""
    first, _, rest = text.strip().partition("\n")
    label = _numbered(first, assignment)
    if label and label.number == number and (label.is_certain or label.style):
        text = f"{label.rest}\n{rest}"
    own = text.replace(PLACEHOLDER, "").strip()
    return [(number, own)] if own else []


def starts_another_answer(
    line: str, current: int, answered: Container[int], assignment: Assignment
) -> int | None:
    return (
        None
        if _only_mentions(line, current, answered, assignment)
        else labelled_number(line, assignment)
    )


def _only_mentions(
    line: str, current: int, answered: Container[int], assignment: Assignment
) -> bool:
    """As in "Question 1: there it gave a pattern", in the middle of answer 3."""
    found = _numbered(line, assignment)
    if not found or not found.is_certain or not current or _GOES_ON.search(line):
        return False
    is_a_sentence = not found.style and bool(found.rest.strip())
    return is_a_sentence and found.number != current and found.number in answered


def labelled_number(line: str, assignment: Assignment) -> int | None:
    found = _numbered(line, assignment)
    return found.number if found and found.is_certain else None


def is_printed(line: str, assignment: Assignment) -> bool:
    """Is this one of the lines that the handed-out notebooks and answers.md come with?"""
    return fingerprint(line) in assignment.table("printed")


def fingerprint(line: str) -> int:
    """Commands in backquotes are left out, since they differ from course to course."""
    letters = _letters(re.sub("`.*?`", "", line)) or _letters(line)
    return zlib.crc32(letters.encode("utf-8", "replace"))


def _numbered(line: str, assignment: Assignment) -> _Number | None:
    questions = assignment.questions
    if line.startswith("#"):
        for asked_as, question in questions.items():
            if _letters(line) == _letters(question.title):
                return _Number(asked_as, "##", True, "")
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
    asked = []
    if number in questions:
        asked = [_letters(questions[number].title), _letters(questions[number].text)]
    is_title = _letters(rest) in asked
    # Part of the title, or the question's start. Any other of its words could be the answer.
    is_quoted = asked and (_letters(rest) in asked[0] or asked[1].startswith(_letters(rest)))
    if is_title or (style and is_quoted):
        rest = ""
    rest = rest.strip().removesuffix(found["bold"]) if found["bold"] else rest
    return _Number(number, style, number in questions and (is_title or bool(found["label"])), rest)


def _headings(found: dict[int, _Number], asked: Container[int]) -> Iterator[int]:
    """Numbers that start again from 1 inside an answer are its steps."""
    current: _Number | None = None
    step: _Number | None = None
    seen: set[int] = set()
    last_place = {line[:2]: at for at, line in found.items()}
    for at, line in found.items():
        if current and not line.is_certain:
            same_style = line.style == current.style and (line.style or not current.is_certain)
            comes_again = last_place[line[:2]] > at
            is_next = same_style and line.number == current.number + 1 and not comes_again
            goes_on = step and (line.number, line.style) == (step.number + 1, step.style)
            restarts = line.number == 1 and (1 in seen or not same_style)
            if restarts or (goes_on and not is_next):
                step = line
                continue
            is_list_item = not line.style and not same_style
            if is_list_item or (line.number in seen and not same_style):
                continue
        if line.number in asked:
            current, step = line, None
            seen.add(line.number)
            yield at


def _own_words(number: int, lines: list[str], assignment: Assignment) -> str:
    """Without the question, the placeholder, and whatever else was there to begin with."""
    question = assignment.questions[number].text if number in assignment.questions else ""
    kept = []
    for line in lines:
        quoted = _letters(line) if line.lstrip().startswith(">") else ""
        is_question = len(quoted) > 12 and quoted in _letters(question)
        own = line.replace(PLACEHOLDER, "").replace(question, "")
        if not line.strip() or not (
            is_question or is_printed(line, assignment) or own.strip() in ("", ">")
        ):
            kept.append(own)
    is_only_a_title = all(not line.strip() or line.startswith("# ") for line in kept)
    return "" if is_only_a_title and not number else "\n".join(kept).strip()


@lru_cache(maxsize=256)  # The questions' own words are asked for at every numbered line.
def _letters(text: str) -> str:
    return "".join(re.findall(r"\w", text.casefold()))
