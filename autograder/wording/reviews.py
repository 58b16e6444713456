"""A review's suggestions, in words."""

import re
import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autograder.common.escaping import for_terminal
from autograder.common.text_files import read_toml
from autograder.source.program import Program
from autograder.wording.messages import listed

if TYPE_CHECKING:
    from autograder.source.review import Suggestion


class Advice(NamedTuple):
    file: str
    line: int
    quote: str  # The student's own line, with its place.
    text: str  # What is there, and why it matters.
    before: str
    after: str

    def as_text(self) -> str:
        before, after = (textwrap.indent(code, "    ") for code in (self.before, self.after))
        example = f"For example, in other code:\n{before}\ncan become:\n{after}"
        return f"{self.quote}\n{self.text}\n{example}"


@cache
def _words() -> dict[str, dict[str, str]]:
    return read_toml(Path(__file__).with_suffix(".toml"))


def advice_on(program: Program, suggestion: "Suggestion") -> Advice:
    words, place = _words()[suggestion.kind], suggestion.place
    text = f"{words['said']} {words['why']}".format_map(suggestion.details)
    if suggestion.also and "more" in words:
        lines = "lines" if len(suggestion.also) > 1 else "line"
        text += f" {words['more']} {lines} {listed(suggestion.also)}."
    file, quote = program.origin(place[0]), program.quote(place)
    return Advice(file, place[1], quote, text, words["before"], words["after"])


def review_text(review: Sequence[Advice]) -> str:
    """For a terminal or a notebook."""
    if not review:
        return "The review has nothing to suggest."
    ideas = f"Here are {len(review)} ideas" if len(review) > 1 else "Here is an idea"
    paragraphs = [f"{ideas} to make your code clearer. Your marks stay the same."]
    for advice in review:
        # Code stays on one line, so that it can be copied.
        glued = re.sub(r"`[^`]{1,60}`", lambda code: code[0].replace(" ", "\0"), advice.text)
        text = textwrap.fill(glued, 76).replace("\0", " ")
        first, _, rest = for_terminal(advice._replace(text=text).as_text()).partition("\n")
        paragraphs.append(f"{first}\n{textwrap.indent(rest, '  ')}")
    return "\n\n".join(paragraphs)
