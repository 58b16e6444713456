"""Edits of names: a misspelling, a missing `self.`, a missing call, one name for another."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from autograder.common import syntax
from autograder.source.edits.context import Edit, Scope
from autograder.source.facts import members_of_classes

# Names that beginners take for one another.
_FAMILIES = [
    words.split()
    for words in (
        "pop peek", "randint randrange",
        "append push extend", "append insert", "pop remove", "strip split", "lstrip strip rstrip",
        "lower upper", "read readlines readline", "min max", "any all", "int str", "str repr",
        "len sum", "sorted reversed list", "isdigit isalpha",
        "ValueError IndexError Exception TypeError KeyError FileNotFoundError",
    )
]  # fmt: skip
_FOREIGN = {"true": "True", "false": "False", "null": "None", "none": "None", "this": "self"}
_SIZES = ("size", "length", "len", "count", "__len__")
BUILT_IN_METHODS = {*dir(list), *dir(str), *dir(dict), "readlines", "read", "close", "readline"}
BUILT_IN_METHODS |= {"randint", "randrange", "random", "choice", "getrandbits"}


def name_edits(scope: Scope) -> Iterator[Edit]:
    classes = members_of_classes(scope.program)
    everything = {name: kind for members in classes.values() for name, kind in members.items()}
    own = dict(classes.get(scope.owner.name, {})) if scope.owner else {}
    for base in scope.owner.bases if scope.owner else ():
        own = classes.get(ast.unparse(base), {}) | own
    for node in scope.nodes_in_focus:
        if (
            isinstance(node, ast.Name | ast.Attribute)
            and scope.text(node) != ast.unparse(node).strip()
            and scope.is_in_f_string(node)
        ):
            continue
        if isinstance(node, ast.Name):
            yield from _plain_name(scope, node, own, classes)
        elif isinstance(node, ast.Attribute):
            owner = scope.text(node.value)
            members = own if owner == "self" else classes.get(owner, everything)
            yield from _attribute(scope, node, members, everything)
    if scope.function:
        yield from _definition(scope, scope.function)


def _plain_name(
    scope: Scope, node: ast.Name, own: dict[str, str], classes: dict[str, dict[str, str]]
) -> Iterator[Edit]:
    name, parent = node.id, scope.parents[node]
    on_self = [f"self.{member}" for member in (name, f"_{name}") if member in own]
    if isinstance(node.ctx, ast.Store):
        reads = scope.reads[name]
        if scope.owner and scope.function and name != "_":
            for text in [*on_self, f"self.{name}", f"self._{name}"]:
                yield scope.replace(node, text, 0.5 if reads and not on_self else 2.5)
        for other in scope.variables:
            yield scope.replace(node, other, 0.25 if reads else 1 + 2 * likeness(name, other))
        return
    is_called = isinstance(parent, ast.Call) and parent.func is node
    top_level = scope.top_level_names
    if name not in (*scope.all_variables, *top_level, "self") and name not in vars(builtins):
        constants = [f"{cls}.{name}" for cls, members in classes.items() if name in members]
        close = closest(name, [*scope.variables, *top_level, *dir(builtins)])
        close += [f"self.{member}" for member in closest(name, own)]
        for text in (*on_self, *constants, _FOREIGN.get(name, name), *close, repr(name)):
            yield scope.replace(node, text, 4, "name")
        yield from (scope.replace(node, other, 2, "name") for other in scope.variables)
        assignment = scope.program.assignment
        if name in assignment.homes or name in ("random", "math"):
            found = f"import {name}"
            if name in assignment.homes:
                found = f"from {assignment.package}.{assignment.homes[name]} {found}"
            yield Edit(node.lineno, 1, 1, f"{found}\n{scope.lines[0]}", 4, "import")
    elif name in scope.all_variables:
        yield from (scope.replace(node, text, 1) for text in on_self)
        for other in scope.variables:
            if other in scope.unused:
                yield scope.replace(node, other, 2.2, "unused")
            # Of two like lines, the later is the one that was copied and not changed.
            yield scope.replace(node, other, 0.2 + 0.5 * likeness(name, other) + node.lineno / 1e6)
        if isinstance(parent, ast.Attribute):
            yield scope.replace(node, "self", 0.3)
    elif is_called and name in top_level:  # A function that was copied, and calls its twin.
        for other in closest(name, top_level):
            yield scope.replace(node, other, 0.7)
    elif name == "random" and isinstance(parent, ast.Attribute):
        generators = [v for v in scope.variables if v in ("rng", "generator")] or ["self.rng"]
        yield scope.replace(node, generators[0], 2.5)
    elif name == "self" and isinstance(parent, ast.Attribute | ast.Call | ast.For):
        yield from (scope.replace(node, other, 0.25) for other in scope.variables[:3])
    if isinstance(parent, ast.Attribute) and classes.get(name, {}).get(parent.attr) == "method":
        for other in scope.variables:
            yield scope.replace(node, other, 3 + 2 * likeness(name, other), "on-class")
    is_an_owner = isinstance(parent, ast.Attribute | ast.Raise | ast.ExceptHandler)
    if name in classes and not is_called and not is_an_owner:
        yield scope.replace(node, f"{name}()", 3, "call")
    for other in _relatives(scope, name):
        yield scope.replace(node, other, 1 if other.endswith("Error") else 0.3)


def _attribute(
    scope: Scope, node: ast.Attribute, members: dict[str, str], everything: dict[str, str]
) -> Iterator[Edit]:
    name, owner, parent = node.attr, scope.text(node.value), scope.parents[node]
    call = parent if isinstance(parent, ast.Call) and parent.func is node else None
    kind = (
        members.get(name) or everything.get(name) or ("method" if name in BUILT_IN_METHODS else "")
    )
    is_stored = isinstance(node.ctx, ast.Store)
    if kind == "method" and not call and not is_stored:
        yield scope.replace(node, f"{owner}.{name}()", 4, "call")
    if call and not call.args and kind in ("property", "field"):
        yield scope.replace(call, f"{owner}.{name}", 4)
    if name in _SIZES:
        yield scope.replace(call or node, f"len({owner})", 0.5 if kind == "field" else 3)
    if not kind or name not in members or (is_stored and kind == "field"):
        for other in closest(name, [*members, *BUILT_IN_METHODS]):
            is_uncalled = members.get(other) == "method" and not call and not is_stored
            yield scope.replace(
                node, f"{owner}.{other}{'()' if is_uncalled else ''}", 1.5 if kind else 4, "name"
            )
    if not kind or name not in members:
        for getter in {f"get_{name.strip('_')}", f"is_{name.strip('_')}"} & everything.keys():
            yield scope.replace(node, f"{owner}.{getter}{'' if call else '()'}", 4)
        yield scope.replace(call or node, owner, 2)
    if owner == "self" and name.lstrip("_") in scope.variables:
        yield scope.replace(node, name.lstrip("_"), 0.8)
    if owner == "self" and kind == "field" and not is_stored:
        yield from (scope.replace(node, other, 2.2, "unused") for other in scope.unused)
    siblings = [
        other for other, its_kind in members.items() if its_kind == kind and "__" not in other
    ]
    if kind == "constant" and name in siblings:
        at = siblings.index(name)
        near = [*siblings[max(at - 1, 0) : at + 2], siblings[0], siblings[-1], *siblings[-5:-3]]
        yield from (scope.replace(node, f"{owner}.{other}", 0.7) for other in near)
    elif kind == "field" or (kind == "method" and owner == "self"):
        for other in siblings if owner == "self" else _same_class(scope, name):
            weight = (
                0.15
                + 0.6 * likeness(name, other)
                + (0.4 if _is_opposite(scope, name, other) else 0)
            )
            yield scope.replace(node, f"{owner}.{other}", weight)
        yield scope.replace(node, owner, 0 if owner == "self" else 0.4)
    yield from (scope.replace(node, f"{owner}.{other}", 0.8) for other in _relatives(scope, name))


def _definition(scope: Scope, function: ast.FunctionDef) -> Iterator[Edit]:
    line, header = function.lineno, scope.lines[function.lineno - 1]
    beside = (
        scope.owner.body if scope.owner else syntax.body_of(scope.program.sources[scope.module])
    )
    defined = {name for node in beside for name in syntax.bound_names(node)}
    missing = [name for name in scope.part.todos if name not in defined]
    if function.name not in scope.part.todos:
        for name in missing:
            renamed = header.replace(f"def {function.name}", f"def {name}", 1)
            yield scope.rewrite(line, renamed, 2 + 3 * likeness(function.name, name), "name")
    arguments = [each.arg for each in function.args.args]
    if scope.owner and arguments[:1] != ["self"] and not function.decorator_list:
        yield scope.rewrite(
            line, header.replace("(", "(self, " if arguments else "(self", 1), 4, "no-self"
        )
    if scope.owner and arguments == ["self"] and not function.decorator_list:
        with_property = f"{scope.margin(function)}@property\n{header}"
        yield scope.rewrite(
            line, with_property, 2 if function.name.startswith("num") else 0, "property"
        )
    for decorator in function.decorator_list:
        yield scope.rewrite(decorator.lineno, "", 0.3)


def _same_class(scope: Scope, field: str) -> list[str]:
    classes = members_of_classes(scope.program).values()
    return [n for members in classes if field in members for n in members if members[n] == "field"]


def _relatives(scope: Scope, name: str) -> Iterator[str]:
    own = [words.split() for words in scope.program.assignment.description.search.alike]
    return (other for family in (*_FAMILIES, *own) if name in family for other in family)


def _is_opposite(scope: Scope, one: str, other: str) -> bool:
    pairs = scope.program.assignment.description.search.opposites.items()
    return one != other and any(one.replace(*pair) == other.replace(*pair) for pair in pairs)


@lru_cache(maxsize=4096)
def likeness(one: str, other: str) -> float:
    one, other = (name.replace("_", "").lower() for name in (one, other))
    return SequenceMatcher(None, one, other).ratio()


def closest(name: str, known: Iterable[str]) -> list[str]:
    near = (other for other in known if other != name and abs(len(other) - len(name)) < 6)
    scored = sorted((-likeness(name, other), other) for other in near)
    return [other for score, other in scored[:3] if score <= -0.65]
