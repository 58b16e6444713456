"""A class of independently written solutions, with disguised copies planted in it."""

import ast
import builtins
from pathlib import Path
from random import Random

from autograder.common.text_files import read_toml

from .default_lab import PARTS, course_with, our_module, starter
from .draft_class import with_draft
from .submissions import write_student

HONEST = Path(__file__).parents[1] / "corpus" / "honest.toml"
Modules = dict[str, str]


def honest_students(file: Path) -> dict[str, Modules]:
    return {
        name: {part: with_draft(code, our_module(part)) for part, code in drafts.items()}
        for name, drafts in read_toml(file).items()
    }


def disguised(modules: Modules, rng: Random, rewrites: bool) -> Modules:
    """With every name of the student's own changed, the functions in another order, and other
    comments. `rewrites` also spells out each += and adds a few prints."""
    given = [*map(starter, PARTS), *course_with().given_modules().values()]
    fixed = {*dir(builtins), *(n for text in given for n in _names(ast.parse(text), any_kind=True))}
    trees = {name: ast.parse(source) for name, source in modules.items()}
    for node in (node for tree in trees.values() for node in ast.walk(tree) if rewrites):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = map(_spelt_out, body)
    own = sorted({name for tree in trees.values() for name in _names(tree)} - fixed)
    new = {name: f"{'_' * name.startswith('_')}v{rng.randrange(10**6)}" for name in own}
    for node in (node for tree in trees.values() for node in ast.walk(tree)):
        for field in ("id", "attr", "arg", "name"):
            if getattr(node, field, None) in new:
                setattr(node, field, new[getattr(node, field)])
        if isinstance(body := getattr(node, "body", None), list):
            places = [at for at, each in enumerate(body) if isinstance(each, ast.FunctionDef)]
            for at, function in zip(
                places, rng.sample([body[at] for at in places], len(places)), strict=True
            ):
                body[at] = function
            if rewrites and isinstance(node, ast.FunctionDef) and rng.random() < 0.15:
                body.insert(rng.randint(1, len(body)), ast.parse("print('here')").body[0])
    return {name: f"# All my own work.\n{ast.unparse(tree)}\n" for name, tree in trees.items()}


def _spelt_out(node: ast.stmt) -> ast.stmt:
    if not isinstance(node, ast.AugAssign):
        return node
    value = ast.unparse(ast.BinOp(node.target, node.op, node.value))
    return ast.parse(f"{ast.unparse(node.target)} = {value}").body[0]


def _names(tree: ast.AST, any_kind: bool = False) -> set[str]:
    """Those that the code gives a value to."""
    nodes = (
        n for n in ast.walk(tree) if any_kind or not isinstance(getattr(n, "ctx", 0), ast.Load)
    )
    nodes = (n for n in nodes if any_kind or not isinstance(n, ast.alias | ast.keyword))
    found = {
        getattr(node, field, None) for node in nodes for field in ("id", "attr", "arg", "name")
    }
    return {name for name in found if isinstance(name, str) and not name.endswith("__")}


def write_class_with_copies(
    file: Path, folder: Path, copies: int, rewrites: bool
) -> dict[str, str]:
    """Returns whom each copy is of."""
    students, rng, sources = honest_students(file), Random(1), {}
    for number in range(copies):
        sources[f"copy{number}"] = rng.choice(list(students)[::2])
    made = {name: disguised(students[of], rng, rewrites) for name, of in sources.items()}
    for name, modules in (students | made).items():
        write_student(folder / name, modules)
    return sources


def write_mixed_class(file: Path, folder: Path, size: int) -> None:
    """For timing: any number of hand-ins, each with its parts taken from different students."""
    students, rng = list(honest_students(file).values()), Random(1)
    for number in range(size):
        write_student(folder / f"student{number}", {p: rng.choice(students)[p] for p in PARTS})
