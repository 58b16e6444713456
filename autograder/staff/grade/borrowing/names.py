"""Gives a model solution's variables and fields the names that the student uses for theirs."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from autograder.common import syntax
from autograder.staff.grade.borrowing.lines import Function, Names, functions_in

Uses = dict[str, Counter[tuple[str, ...]]]  # For each name, the places in which it stands.


def variable_names(model: Function, own: Function) -> Names:
    names = dict(zip(model.parameters, own.parameters, strict=False))
    names |= _matched(_variable_uses(model), _variable_uses(own))
    taken = {*own.variables, *own.parameters}
    for name in model.variables:
        if name not in names and name in taken:
            names[name] = f"{name}_2"
    return names


def module_names(model: str, own: str, public: Iterable[str]) -> Names:
    """For the fields, helper functions and helper classes that the two modules have made up."""
    fixed = frozenset(public)
    return _matched(_module_uses(model, fixed), _module_uses(own, fixed))


@lru_cache(maxsize=2048)
def _variable_uses(function: Function) -> Uses:
    return _uses([function], set(function.variables))


@lru_cache(maxsize=1024)
def _module_uses(source: str, public: frozenset[str]) -> Uses:
    made = set()
    body = syntax.body_of(source)
    for owner, function in syntax.functions_of(body):
        made.add(f".{function.name}" if owner else function.name)
        if owner:
            made.add(owner.name)
            attributes = (n for n in ast.walk(function) if isinstance(n, ast.Attribute))
            # A field that is only read may be one that the student forgot to make.
            made.update(f".{n.attr}" for n in attributes if getattr(n.value, "id", "") == "self")
    made = {name for name in made if name.lstrip(".") not in public and not name.endswith("__")}
    return _uses(functions_in(source).values(), made)


def _uses(functions: Iterable[Function], names: set[str]) -> Uses:
    found: Uses = defaultdict(Counter)
    for function in functions:
        for line, (_, *shape) in zip(function.lines, function.shape, strict=True):
            blanked = ["_" if w in names else s for w, s in zip(line.words, shape, strict=True)]
            around = ["", *blanked, ""]
            for at, word in enumerate(line.words):
                if word in names:
                    before, after = around[at], around[at + 2]
                    found[word].update(
                        [("after", before), ("before", after), (function.name, before, after)]
                    )
                    found[word][(str(at), *blanked)] += 2
    return dict(found)


def _matched(models: Uses, own: Uses) -> Names:
    """The most alike first, and each name only once."""
    pairs = []
    for name, uses in models.items():
        for other, others_uses in own.items():
            if name.startswith(".") == other.startswith("."):
                shared = (uses & others_uses).total()
                likeness = shared / (uses | others_uses).total() + (0.05 if name == other else 0)
                pairs.append((likeness, name, other))
    names: Names = {}
    for likeness, name, other in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness > 0.04 and name not in names and other not in names.values():
            names[name] = other
    return names
