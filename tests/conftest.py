import os
import sysconfig

import pytest
from hypothesis import settings

from autograder.cli import main
from support import SMALL, run, written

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
def small_course(tmp_path):
    return written(tmp_path, {"course.toml": SMALL}) / "course.toml"


@pytest.fixture(params=["confined", "portable"])
def either_route(request, monkeypatch):
    monkeypatch.setenv("CARDLAB_PORTABLE", str(int(request.param == "portable")))
    return request.param


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A default release. Copy what you would change."""
    folder = tmp_path_factory.mktemp("release")
    run("autograder", "release", "--out", "out", cwd=folder)
    return folder / "out"
