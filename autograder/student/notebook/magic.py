"""The %%part magic, which makes a cell into a module in the notebook's own process."""

from traceback import walk_tb
from typing import Any

from autograder.common.errors import suggestion
from autograder.student.cell_modules import load_cells
from autograder.student.notebook import commands, work
from autograder.student.notebook.politeness import plain_messages
from autograder.submission.notebook import PART_LINE, module_name
from autograder.wording import messages, terminal
from autograder.wording.warm_ups import warm_up_named, warm_up_text


def register_magic() -> None:
    shell = commands.shell()

    def part(line: str, cell: str) -> None:
        """%%part NAME: this cell is the module of that name."""
        name = module_name(line.partition("#")[0].strip())
        course = work.course()
        if not name.isidentifier() or name in course.assignment.given:
            advice = suggestion(name, course.assigned)
            example = f"%%part {course.assigned[0]}"
            print(f"The first line should name a part, as in `{example}`. {advice}")
            return
        work.cells[name] = f"\n{cell}"  # The magic's own line counts, as in Jupyter's margin.
        shell.user_ns.setdefault("trace", commands.trace)  # An older notebook does not import it.
        if name.startswith("test_") and name.removeprefix("test_") in work.course().tested:
            with plain_messages():
                commands.report_on_tests(name.removeprefix("test_"))
        else:
            _rebuild(name, shell.user_ns)

    def explain(_: object, kind: Any, error: Exception, trace: Any, **options: Any) -> None:
        course = work.course()
        if (
            isinstance(error, NameError)
            and error.name in course.points
            and not trace.tb_next.tb_next
        ):
            print(f'Nothing is called `{error.name}`. A part\'s name needs quotes: "{error.name}".')
            return
        shell.showtraceback((kind, error, trace), **options)
        files = {frame.f_code.co_filename for frame, _line in walk_tb(trace)}
        for name in (name for name in work.cells if course.path_of(name) in files):
            print(
                f"{course.path_of(name)} here means your {name} cell. Edit the cell, not the file."
            )

    if shell is not None:
        shell.set_custom_exc((Exception,), explain)
        shell.register_magic_function(warmup, "cell")
        shell.register_magic_function(part, "cell")
        shell.input_transformers_cleanup.insert(0, _magic_first)


def warmup(line: str, cell: str) -> None:
    """%%warmup NAME: this cell is that warm-up, and running it checks it."""
    with plain_messages(), work.workspace() as workspace:
        name = warm_up_named(line.partition("#")[0].strip(), workspace.course).name
        source = work.warm_up_cells[name] = f"\n{cell}"
        report = workspace.warm_up(name, source, "the cell")
        print(warm_up_text(report.result, terminal.IN_NOTEBOOK))


def _magic_first(lines: list[str]) -> list[str]:
    """IPython sees a cell's magic only on its first line, and students put their names there."""
    text = "".join(lines)
    if not (found := PART_LINE.match(text)):
        return lines
    blank_lines = "\n" * found[1].count("\n")
    return f"%%part {found[2]}{blank_lines}{text[found.end() :]}".splitlines(keepends=True)


def _rebuild(changed: str, namespace: dict[str, Any]) -> None:
    program = work.workspace().program
    for problem in load_cells(program, changed, work.cells, namespace):
        print(problem)
    if error := program.syntax_error(changed):
        print(messages.syntax_note(program, changed, error))
    if changed not in program.parts:
        print(f"`{changed}` is a helper module, not a part. {suggestion(changed, program.parts)}")
