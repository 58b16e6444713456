"""An answer that was typed in a box keeps that box in answers.md, so it is never parsed.

Markdown does not show the two marker lines. A line of the answer that looks like one gets a
backslash in front, which is taken off again.
"""

import re

_END = "<!-- end of answer -->"
_START = re.compile(r"<!-- answer ([1-9]\d?) -->")
_MARKER = r"<!-- (?:answer [1-9]\d?|end of answer) -->$"


def in_a_box(number: int, text: str) -> str:
    escaped = re.sub(rf"(?m)^(?=\\*{_MARKER})", r"\\", text)
    return f"<!-- answer {number} -->\n{escaped}\n{_END}"


def take_boxes(text: str) -> tuple[list[tuple[int, str]], str]:
    """Each box's number and text, and all the text that is in no box."""
    boxes: list[tuple[int, list[str]]] = []
    outside: list[str] = []
    lines = outside
    for line in text.split("\n"):
        if start := _START.fullmatch(line):
            lines = []
            boxes.append((int(start[1]), lines))
        elif line == _END:
            lines = outside
        else:
            lines.append(re.sub(rf"^\\(?=\\*{_MARKER})", "", line))
    return [(number, "\n".join(inside)) for number, inside in boxes], "\n".join(outside)
