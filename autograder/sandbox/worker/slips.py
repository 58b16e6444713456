"""Turns an exception into plain data, and spots the Python slip behind it where one is certain."""

import errno
import os
import re
import sys
from collections import Counter
from contextlib import suppress
from types import FrameType, FunctionType, ModuleType
from typing import Any

from .console import AskedForInput
from .loader import Loader, is_student_code, is_students, place_of

Slip = tuple[str, str]  # The mistake's name, and a sentence about this instance of it.


def release_memory(error: MemoryError) -> None:
    """Drop the variables of the failed calls, or there may be no room even to report it."""
    trace = error.__traceback__
    while trace is not None:
        with suppress(RuntimeError):  # That frame is still running.
            trace.tb_frame.clear()
        trace = trace.tb_next


def without_paths(text: str) -> str:
    """The text without the scratch folder's path, which differs from run to run."""
    folder = os.getcwd() + os.sep
    return text.replace(folder, "").replace(repr(folder)[1:-1], "")


def text_of_error(error: BaseException) -> str:
    try:
        return without_paths(str(error))[:300]
    except Exception:  # The exception misbehaves too.
        return ""


def describe(error: BaseException, explain: bool = True) -> dict[str, Any]:
    places, frame, trace = [], None, error.__traceback__
    while trace is not None:
        if is_student_code(trace.tb_frame):
            frame = trace.tb_frame
            places.append(place_of(frame, trace.tb_lineno))
        trace = trace.tb_next
    if isinstance(error, RecursionError) and places:  # The last line is only where it ran out.
        places = [Counter(places).most_common(1)[0][0]]
    text = text_of_error(error)
    try:
        slip = _slip(error, text, frame) if explain else None
    except Exception:  # An object that the exception names misbehaves too.
        slip = None
    return {
        "kinds": [cls.__name__ for cls in type(error).__mro__],
        "text": text,
        "places": places[-5:],
        "slip": slip,
        "missing_resource": slip is None and is_missing_resource(error, text),
    }


def is_missing_resource(error: BaseException, text: str) -> bool:
    if isinstance(error, ImportError):
        return bool(error.name) and not str(error.name).startswith(Loader.package)
    if isinstance(error, AttributeError) and type(error.obj) is ModuleType:
        return error.obj.__name__.partition(".")[0] in sys.stdlib_module_names
    if sys.platform == "wasi":  # It has no threads, and its sizes have 32 bits.
        is_too_large = isinstance(error, OverflowError) and "ssize_t" in text
        is_unsupported = getattr(error, "errno", None) in (errno.ENOTSUP, errno.ENOSYS)
        if is_too_large or is_unsupported or "can't start new thread" in text:
            return True
    return isinstance(error, FileNotFoundError)


def _slip(error: BaseException, text: str, frame: FrameType | None) -> Slip | None:
    if isinstance(error, AskedForInput) or "EOF when reading a line" in text:
        return "asks-for-input", ""
    if isinstance(error, RecursionError):
        return "runaway-recursion", ""
    if isinstance(error, NameError) and frame is not None:
        return _unknown_name(error, text, frame)
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        return _unknown_attribute(error.obj, error.name, frame)
    if isinstance(error, TypeError):
        if _lacks_self_parameter(text):
            return "missing-self", ""
        if found := re.match(r"(\w+)\(\) takes no arguments", text):
            return _misspelt_constructor(_student_class(found[1]))
        if re.search(r"'method'|\bnot method\b|\(?<bound method", text):
            return "method-not-called", ""
    return None


def _lacks_self_parameter(text: str) -> bool:
    """Is this a method that was handed its object, and has no `self` to receive it?"""
    found = re.search(r"(\w+)\.(\w+)\(\) (takes|got multiple)", text)
    method = vars(_student_class(found[1])).get(found[2]) if found else None
    method = method.fget if isinstance(method, property) else method
    return isinstance(method, FunctionType) and method.__code__.co_varnames[:1] != ("self",)


def _student_class(name: str) -> type:
    for module_name, module in list(sys.modules.items()):
        found = vars(module).get(name) if module_name.startswith(f"{Loader.package}.") else None
        if isinstance(found, type):
            return found
    return object


def _unknown_name(error: NameError, text: str, frame: FrameType) -> Slip | None:
    quoted = re.search(r"'(\w+)'", text)
    if quoted is None:
        return None
    name, owner = quoted[1], frame.f_locals.get("self")
    if name == "self":
        return "missing-self", ""
    for label, cls in frame.f_globals.items() if name.isupper() else ():
        if isinstance(cls, type) and name in vars(cls):
            return "constant-without-class", f"Did you mean `{label}.{name}`?"
    for member in (name, f"_{name}") if owner is not None else ():
        if member in dir(owner):
            return "missing-self", f"Did you mean `self.{member}`?"
    if frame.f_code.co_name != "__init__" and name in _locals_of_constructor(type(owner)):
        return "missing-self", f"In `__init__`, `{name}` is only a local variable."
    if isinstance(error, UnboundLocalError):
        return None
    like_built_ins = (each for each in frame.f_builtins if abs(len(each) - len(name)) < 2)
    return _misspelt(name, [*frame.f_locals, *frame.f_globals, *like_built_ins])


def _unknown_attribute(owner: Any, name: str, frame: FrameType | None) -> Slip | None:
    cls = owner if isinstance(owner, type) else type(owner)
    if isinstance(owner, FunctionType) or cls.__name__ == "method":
        return "method-not-called", ""
    constructor = getattr(cls.__init__, "__code__", None)  # type: ignore[misc]
    if constructor is None:
        if slip := _misspelt_constructor(cls):
            return slip
    elif _skips_parent(cls, name):
        return "missing-super-init", ""
    elif name in _locals_of_constructor(cls):
        return "missing-self", f"In `__init__`, `{name}` is only a local variable."
    if slip := _misplaced(cls, name):
        return slip
    is_inside = frame is not None and frame.f_locals.get("self") is owner
    for getter in () if is_inside else (f"get_{name.strip('_')}", f"is_{name.strip('_')}"):
        if getter in dir(owner):
            return "field-instead-of-getter", f"Did you mean `{getter}()`?"
    known = [each for each in dir(owner) if is_inside or each[0] != "_" or name[0] == "_"]
    known = [each for each in known if not hasattr(object, each)]
    if frame is None and (own := _closest(name, known)):  # It was the check that asked.
        return "misspelt-name", f"Should your `{own}` be called `{name}`?"
    if _closest(name, known) == "__len__":
        return "misspelt-name", "To get its size, pass the object to `len()`."
    # A name that several of its methods use is spelt as it was meant to be.
    methods = (each for each in vars(cls).values() if isinstance(each, FunctionType))
    is_in_use = sum(name in each.__code__.co_names for each in methods) > 2
    if not is_in_use and (slip := _misspelt(name, known)):
        return slip
    if constructor is None or name.lstrip("_") not in constructor.co_varnames:
        return None
    if frame is not None and frame.f_code is constructor:
        return "field-read-too-early", ""
    is_empty = not getattr(owner, "__dict__", True)
    return ("missing-self", "`__init__` stores nothing on `self`.") if is_empty else None


def _misplaced(cls: type, name: str) -> Slip | None:
    """The name is in the class's file, but not in the class."""
    if not is_students(cls):
        return None
    for method in (each for each in vars(cls).values() if isinstance(each, FunctionType)):
        if any(getattr(each, "co_name", "") == name for each in method.__code__.co_consts):
            return "method-misplaced", f"Your `def {name}` is inside `{method.__name__}`."
    found = vars(sys.modules[cls.__module__]).get(name)
    if isinstance(found, FunctionType) and found.__code__.co_varnames[:1] == ("self",):
        return "method-misplaced", f"Your `def {name}` is outside the class `{cls.__name__}`."
    if found is not None and (name.isupper() or callable(found)):
        return "not-in-the-class", f"`{name}` is defined outside the class `{cls.__name__}`."
    return None


def _locals_of_constructor(cls: type) -> tuple[str, ...]:
    code = getattr(cls.__init__, "__code__", None)  # type: ignore[misc]
    return tuple(code.co_varnames[code.co_argcount :]) if code else ()


def _skips_parent(cls: type, name: str) -> bool:
    own = getattr(vars(cls).get("__init__"), "__code__", None)
    parent = getattr(cls.__mro__[1].__init__, "__code__", None)  # type: ignore[misc]
    return bool(own and parent and "__init__" not in own.co_names and name in parent.co_names)


def _misspelt_constructor(cls: type) -> Slip | None:
    for name in vars(cls):
        if name != "__init__" and name.strip("_").lower() in ("init", "int", "inti", "innit"):
            return "misspelt-name", f"Did you mean `__init__` instead of `{name}`?"
    return None


def _misspelt(name: str, known: list[str]) -> Slip | None:
    close = _closest(name, known)
    return ("misspelt-name", f"Did you mean `{close}` instead of `{name}`?") if close else None


def _closest(name: str, known: list[str]) -> str | None:
    from difflib import get_close_matches

    by_letters = {_letters(other): other for other in known if other != name}
    close = get_close_matches(_letters(name), by_letters, 1, 0.75)
    return by_letters[close[0]] if close else None


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
