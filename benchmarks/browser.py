"""Times the browser edition, in a real browser."""

import gzip
import time
from pathlib import Path

from playwright.sync_api import expect

from tests.shared.browser import chromium, open_work, served, wait_until_idle

_TIMED_CHECK = """() => new Promise((done) => {
    const [output, began] = [document.getElementById("output"), performance.now()];
    document.getElementById("check-all").click();
    new MutationObserver(() => output.querySelector("h2") && done(performance.now() - began))
        .observe(output, { childList: true });
})"""


def check_all_seconds(site: Path, works: list[bytes]) -> tuple[float, list[float]]:
    """Until Python is ready; and for each zip, from the click to the result on the page."""
    with served(site) as address, chromium() as browser:
        page, began, times = browser.new_page(), time.perf_counter(), []
        page.goto(address)
        wait_until_idle(page)
        loading = time.perf_counter() - began
        for work in works:
            open_work(page, "work.zip", work)
            times.append(page.evaluate(_TIMED_CHECK) / 1000)
            expect(page.locator("#total")).to_have_text("100/100")
            wait_until_idle(page)
    return loading, times


def gzipped_size(site: Path) -> int:
    return sum(len(gzip.compress(path.read_bytes())) for path in site.rglob("*") if path.is_file())
