import shutil

import pytest

from shared.browser import PYODIDE, served, wait_until_idle
from support import ROOT, run, unavailable


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """One web host, with the whole lab in two places and the Java lab in a third."""
    if not PYODIDE.is_dir():
        unavailable("Pyodide is not installed. `make test` installs it, if there is an npm")
    folder = tmp_path_factory.mktemp("host")
    run("autograder", "release", "--out", "whole", "--pyodide", PYODIDE, cwd=folder)
    java = ROOT / "examples/java-lab.toml"
    run("autograder", "release", "--out", "java", "--course", java, cwd=folder)
    shutil.copytree(folder / "whole/web", folder / "other term/lab")
    with served(folder) as address:
        yield folder, address


@pytest.fixture
def page(host, context):
    """The whole lab, with Python loaded. It may ask no other host for anything."""
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    opened = context.new_page()
    opened.goto(f"{host[1]}/whole/web/")
    wait_until_idle(opened)
    yield opened
    assert [url for url in asked if not url.startswith((host[1], "data:", "blob:"))] == []
