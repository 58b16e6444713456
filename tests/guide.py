"""Makes, in a checkout, the changes that docs/extending.md describes."""

import re
from pathlib import Path

GUIDE = Path(__file__).parent.parent / "docs/extending.md"
_STEP = re.compile(
    r"(Create|Add to the end of|Add to the list in) `(.+?)`[^`]*?(`{3,4})\w+\n(.*?)\3", re.S
)


def follow_guide(checkout):
    for verb, name, _, text in _STEP.findall(GUIDE.read_text("utf-8")):
        path = checkout / name
        old = "" if verb == "Create" else path.read_text("utf-8")
        if verb == "Add to the list in":
            text = old.replace("\n]\n", f"\n{text}]\n", 1)
        elif old:
            text = old + ("\n\n" if path.suffix == ".py" else "\n") + text
        path.write_text(text, "utf-8")
