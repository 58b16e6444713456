"""The frame that every page shares. A page is one file, and loads nothing from anywhere."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from autograder.report.html import Html, join, tag


@cache
def _asset(name: str) -> Html:
    return Html((Path(__file__).parent / name).read_text(encoding="utf-8"))


def document(title: str, *body: Html, sortable: bool = False) -> str:
    script = _asset("page.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"{tag('title', title)}{tag('style', _asset('page.css'))}</head>\n"
        f"<body>{join(*body)}{tag('script', script) if sortable else ''}</body></html>\n"
    )


def meter(share: float, label: str) -> Html:
    bar = tag("span", tag("span", style=f"width:{100 * share:.0f}%"), class_="meter")
    return tag("span", bar, tag("span", label, class_="marks"))


def bullets(items: list[str] | list[Html]) -> Html:
    return tag("ul", *(tag("li", item) for item in items))
