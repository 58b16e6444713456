"""Invented solutions, right and wrong. Each is an overlay: its definitions replace those of the
same name in a base module, so that no entry has to repeat the given code.

A wrong entry lists every mistake name that is true of it. `unnamed` marks one on which the
checks stay silent all the same."""

import ast
import zipfile
from pathlib import Path

from autograder.common.syntax import bound_names
from autograder.common.text_files import read_toml
from autograder.staff.authoring.markers import starter_of
from shared.default_lab import PARTS, our_module, work_of

REFERENCE = {name: our_module(name) for name in PARTS}
# The wrong entries were written as changes to the first release's solutions, and stay so.
with zipfile.ZipFile(Path(__file__).parents[1] / "compatibility/first_release/submission.zip") as z:
    _names = [name for name in PARTS if f"blackjack/{name}.py" in z.namelist()]
    BASE = REFERENCE | {name: z.read(f"blackjack/{name}.py").decode() for name in _names}
STARTERS = {name: starter_of(source, name) for name, source in REFERENCE.items()}


def entries(kind):
    paths = sorted((Path(__file__).parent / kind).glob("*.toml"))
    return [entry for path in paths for entry in read_toml(path)["solution"]]


def overlaid(base, overlay):
    try:
        changes = ast.parse(overlay).body
    except SyntaxError:
        return overlay
    tree = ast.parse(base)
    _merge(tree.body, changes)
    return ast.unparse(tree) + "\n"


def _merge(body, changes):
    imports = (ast.Import, ast.ImportFrom)
    original = list(body)
    waiting = []  # New statements go just before the next one that replaces something.
    for node in changes:
        names = bound_names(node)
        twin = next((old for old in original if names and bound_names(old) == names), None)
        if isinstance(node, imports):
            last = max((i for i, old in enumerate(body) if isinstance(old, imports)), default=0)
            body.insert(1 if getattr(node, "module", "") == "__future__" else last + 1, node)
        elif twin is None:
            waiting.append(node)
        else:
            if isinstance(twin, ast.ClassDef) and isinstance(node, ast.ClassDef):
                _merge(twin.body, node.body)
                node.body = twin.body
            original.remove(twin)
            body[body.index(twin) : body.index(twin) + 1] = [*waiting, node]
            waiting = []
    body += waiting


def submission(overlays=None, base=BASE, name="invented", **more):
    """The reference, with these overlays on their modules' `base` versions."""
    modules = dict(BASE)
    for module, text in {**(overlays or {}), **more}.items():
        modules[module] = overlaid(base[module], text) if module in base else text
    return work_of(name, modules)
