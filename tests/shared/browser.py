"""Serves a site, and drives the browser edition in Chromium."""

import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

PYODIDE = Path(__file__).parents[2] / "frontend" / "node_modules" / "pyodide"
PATIENCE = 120_000  # Milliseconds.


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """As `python -m http.server` would. Gives the address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def chromium_path() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


def wait_until_idle(page: Page) -> None:
    expect(page.locator("#python")).to_have_text("Python is ready", timeout=PATIENCE)


def open_work(page: Page, name: str, data: bytes) -> None:
    """Through the page's file input, replacing whatever is there."""
    page.evaluate("document.getElementById('output').replaceChildren()")
    page.set_input_files("#open", {"name": name, "mimeType": "", "buffer": data})
    replace, opened = (
        page.get_by_role("button", name="Replace"),
        page.get_by_text(re.compile("Press Check all|is here already")),
    )
    expect(replace.or_(opened).first).to_be_attached(timeout=PATIENCE)
    if replace.count():
        replace.click()
    expect(opened.first).to_be_attached()
