"""Answers questions from their words alone, in plain Python with a tracer.

It shares no code with cardlab. Run it in a folder that holds the package, with a JSON file of
questions. It prints, for each, the places of all the choices that are right.
"""

import ast
import contextlib
import enum
import functools
import importlib.util
import io
import json
import random
import re
import sys
from pathlib import Path

RANKS = ["", "A", *map(str, range(2, 11)), "J", "Q", "K"]


def text_of(value):
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if hasattr(value, "get_rank"):
        side = "" if value.is_face_up() else " face down"
        return f"<{'SHDC'[value.get_suit()]}{RANKS[value.get_rank()]}{side}>"
    if isinstance(value, tuple):
        return f"({', '.join(map(text_of, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, list) or (hasattr(value, "__iter__") and not isinstance(value, str)):
        return f"[{', '.join(map(text_of, value))}]"
    return repr(value)


class BareNames:
    """As in grading, `import card` finds the package's own module."""

    @staticmethod
    def find_spec(name, *_):
        if Path(PACKAGE, f"{name}.py").is_file():
            return importlib.util.spec_from_loader(name, BareNames)
        return None

    @staticmethod
    def create_module(spec):
        return None

    @staticmethod
    def exec_module(module):
        sys.modules[module.__name__] = importlib.import_module(f"{PACKAGE}.{module.__name__}")


def names_of(package, file, change):
    """The package's names, freshly imported, perhaps with one line changed."""
    path = Path(package, file)
    original = path.read_text("utf-8")
    if change:
        lines, (number, text) = original.split("\n"), change
        lines[number - 1] = re.match(r"\s*", lines[number - 1])[0] + text
        path.write_text("\n".join(lines), "utf-8")
    for name, module in list(sys.modules.items()):
        if getattr(module, "__name__", "").split(".")[0] == package:
            del sys.modules[name]
    names = {}
    try:
        for module in sorted(Path(package).glob("[a-z]*.py")):
            found = vars(importlib.import_module(f"{package}.{module.stem}"))
            names |= {name: each for name, each in found.items() if name in HOMES}
    finally:
        path.write_text(original, "utf-8")
    return names | {"random": random, "Path": Path}


def result_of(question, code, change=None, tracer=None, with_message=False):
    names = names_of(PACKAGE, question["file"], change)
    *before, last = ast.parse(code).body
    sys.settrace(tracer)
    try:
        exec(compile(ast.Module(before, []), "code", "exec"), names)
        value = eval(compile(ast.Expression(last.value), "code", "eval"), names)
        sys.settrace(None)
        return f"gives {text_of(value)}"
    except Exception as error:
        return f"raises {type(error).__name__}{error if with_message else ''}"
    finally:
        sys.settrace(None)


def moves_of(question, watched_line=0, expression=""):
    """Each move from one line to another, and the expression's value after the watched line."""
    moves, values, at = [], [], {}

    def tracer(frame, event, _):
        code = frame.f_code
        if Path(code.co_filename).name != question["file"] or code.co_name[0] == "<":
            return None
        line = frame.f_lineno if event == "line" else 0
        if event in ("line", "return") and at.get(frame) != line:
            if watched_line and at.get(frame) == watched_line:
                owner = type(frame.f_locals.get("self")).__name__.lstrip("_")
                try:
                    text = re.sub(r"\.__(\w+)", rf"._{owner}__\1", expression)
                    values.append(text_of(eval(text, frame.f_globals, frame.f_locals)))
                except AttributeError:  # On this round, it is past the last node.
                    values.append(None)
            if line:
                moves.append((at.get(frame), line))
                at[frame] = line
        return tracer

    result_of(question, question["code"], tracer=tracer)
    return moves, values


def right_choices(question):
    text, choices, code = question["text"], question["choices"], question["code"]
    if asked := re.match(r"What is `(.+)`, just after line (\d+) has run(?: for the (\w+))?", text):
        values = moves_of(question, int(asked[2]), asked[1])[1]
        times = ["first", "second", "third", "fourth", "fifth"]
        (value,) = values if asked[3] is None else [values[times.index(asked[3])]]
        return [choice == value for choice in choices]
    if asked := re.match(r"How many times does line (\d+) run.* loop at line (\d+)", text):
        first, loop = int(asked[1]), int(asked[2])
        tree = ast.parse(Path(PACKAGE, question["file"]).read_text("utf-8"))
        starts = (n for n in ast.walk(tree) if isinstance(n, ast.For | ast.While))
        end = next(n for n in starts if n.lineno == loop).body[0].end_lineno
        rounds = sum(
            first <= to <= end and not first <= (start or 0) <= end
            for start, to in moves_of(question)[0]
        )
        return [choice == str(rounds) for choice in choices]
    if "of the lines below" in text:
        ran = {line for _, line in moves_of(question)[0]}
        lines = [int(re.match(r"Line (\d+)", choice)[1]) for choice in choices]
        return [(line in ran) != ("NOT" in text) for line in lines]
    if asked := re.match(r"With your code, this (.+)\. Then .* now it (.+)\. Which", text):
        assert result_of(question, code) == asked[1], (result_of(question, code), text, code)
        changes = [re.match(r"Line (\d+) is now: (.*)", choice).groups() for choice in choices]
        return [result_of(question, code, (int(n), new)) == asked[2] for n, new in changes]
    number, new = re.match(r"Suppose that line (\d+) .*\n +(.*)", question["lead"]).groups()
    codes = [f"{code}\n{choice}" for choice in choices]
    result = functools.partial(result_of, question, with_message=True)
    return [result(code) != result(code, (int(number), new)) for code in codes]


if __name__ == "__main__":
    PACKAGE, HOMES, questions = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    sys.path.insert(0, "")
    sys.meta_path.append(BareNames)
    sys.dont_write_bytecode = True
    with contextlib.redirect_stdout(io.StringIO()):
        found = [[at for at, is_so in enumerate(right_choices(q)) if is_so] for q in questions]
    print(json.dumps(found))
