import os
import sysconfig

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from autograder.cli import main
from autograder.sandbox import confinement
from autograder.sandbox.wasi.self_test import working_guest
from autograder.staff.grade import follow_through
from shared.browser import chromium, chromium_path
from shared.default_lab import course_with
from support import SMALL, run, unavailable, written

# nbgrader runs `alembic` by name, so act as if this environment had been activated.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def cardlab(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, expect=0):
        code = main([str(argument) for argument in arguments])
        printed = "".join(capsys.readouterr())
        assert code == expect, printed
        return printed

    return command


@pytest.fixture
def no_search(monkeypatch):
    """Grading without the search for a repair, which is slow and decides no verdict."""
    monkeypatch.setattr(follow_through, "smallest_repair", lambda *_: None)


@pytest.fixture
def small_course(tmp_path):
    return written(tmp_path, {"course.toml": SMALL}) / "course.toml"


@pytest.fixture(autouse=True)
def native_route():
    """A command's choice of confinement would otherwise outlast its test."""
    yield
    confinement.use(confinement.Route())


@pytest.fixture(scope="session")
def guest():
    return working_guest(course_with())


@pytest.fixture
def wasi(guest):
    confinement.use(confinement.Route(guest))


# The last is that of a student's own kit on Windows and macOS, and of --unconfined.
@pytest.fixture(params=["kernel", "wasi", pytest.param("unconfined", marks=pytest.mark.thorough)])
def either_route(request, monkeypatch):
    monkeypatch.setenv("CARDLAB_PORTABLE", str(int(request.param != "kernel")))
    if request.param == "wasi":
        request.getfixturevalue("wasi")
    return request.param


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A default release. Copy what you would change."""
    folder = tmp_path_factory.mktemp("release")
    run("autograder", "release", "--out", "out", cwd=folder)
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    """For a module, because Playwright's event loop would get in the way of a notebook's."""
    if not chromium_path():
        unavailable("Chromium is not on the PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def context(browser):
    """A new browser profile, in which any error on a page fails the test."""
    errors, made = [], browser.new_context(viewport={"width": 1400, "height": 900})
    made.on("weberror", lambda error: errors.append(str(error.error)))
    expect.set_options(timeout=30_000)
    yield made
    made.close()
    assert errors == []
