"""Building HTML in which text stays text: anything that is not already Html is escaped."""

from html import escape

from autograder.safe_text import for_terminal


class Html(str):
    """Markup that we built ourselves."""


def join(*children: object) -> Html:
    pieces = (c if isinstance(c, Html) else escape(for_terminal(str(c))) for c in children)
    return Html("".join(pieces))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """Write `class_` for class, and `data_key` for data-key."""
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{join(str(value))}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{written}>{join(*children)}</{name}>")
