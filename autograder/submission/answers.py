"""The written answers: answers.md has a numbered heading for each."""

import re

PLACEHOLDER = "YOUR ANSWER HERE"
UNNUMBERED = 0
_LONGEST = 20_000
_HEADING = re.compile(r"^#{1,4}[ \t]*(?:Question[ \t]*|Q)?([1-4])\b.*$", re.MULTILINE | re.I)
_QUOTED_QUESTION = re.compile(r"\A\s*(?:>.*\n)*")


def answer_text(text: str) -> str:
    return text.replace(PLACEHOLDER, "").strip()[:_LONGEST]


def read_answers(text: str) -> dict[int, str]:
    """If the headings are gone, all of the text is kept, under UNNUMBERED."""
    before, *pieces = _HEADING.split(text + "\n")
    answers: dict[int, str] = {} if pieces else {UNNUMBERED: before}
    for number, body in zip(pieces[::2], pieces[1::2], strict=True):
        answers[int(number)] = answers.get(int(number), "") + _QUOTED_QUESTION.sub("", body)
    return {number: written for number, body in answers.items() if (written := answer_text(body))}
