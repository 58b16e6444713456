"""Words for the line to look at, and for what proves it: a certain fault, or a repair."""

from functools import cache
from pathlib import Path

from autograder.checking.edges import Edge
from autograder.checking.faults import is_a_sure_cause, is_seen_in_the_run
from autograder.checking.inquiry import Lead
from autograder.checking.repairs import Repair
from autograder.common.text_files import read_toml
from autograder.source.edits import Aspect, aspect_of
from autograder.source.faults import Fault
from autograder.source.program import Place, Program
from autograder.wording.messages import listed, listed_as_code


@cache
def _sentences(name: str) -> dict[str, str]:
    return read_toml(Path(__file__).with_name(f"{name}.toml"))


def fault_text(fault: Fault) -> str:
    details = dict(fault.details)
    if "names" in details:
        details["names"] = listed_as_code(str(details["names"]).split(" and "))
    return _sentences("faults")[fault.kind].format_map(details)


def aspect_for(lead: Lead | None) -> Aspect:
    return aspect_of(lead.change.edit, lead.change.source) if lead and lead.change else Aspect("")


def lead_text(program: Program, lead: Lead, repair: Repair | None, is_explained: bool) -> str:
    """Where to look, but never the edit. `is_explained` if the failure already has advice."""
    lines = [f"Look at {program.quote(lead.place)}"]
    fault = lead.fault
    if fault and fault.kind != "syntax-error" and not (is_explained and is_the_error_itself(fault)):
        is_proved = lead.change is not None or is_a_sure_cause(fault) or is_seen_in_the_run(fault)
        doubt = "" if is_proved else " Fix this, and check again: there may be another cause too."
        lines.append(fault_text(fault) + doubt)
    if repair is None or lead.change is None:
        return "\n".join(lines)
    name, piece = aspect_for(lead)
    others = [place for place in dict.fromkeys(repair.patch.lines) if place != lead.place]
    changes_there = sum(change.place == lead.place for change in repair.patch.changes)
    there = piece if piece and changes_there == 1 else "there"
    if others:
        elsewhere = lines_named(program, others, lead.place)
        here = f"Small changes {there}" if changes_there == 1 else "Several small changes there"
        promise = f"{here} and at {elsewhere} make"
    elif len(repair.patch.changes) > 1:
        promise = (
            f"{'Two' if len(repair.patch.changes) == 2 else 'Several'} small changes there make"
        )
    else:
        promise = f"{'One' if repair.patch.size == 1 else 'A'} small change {there} makes"
    # The edit may only work round the mistake, so a fault or the advice is the better guide.
    has_a_guide = fault is not None or (is_explained and name in ("", "name"))
    question = "" if has_a_guide else _sentences("aspects").get(name, "")
    return "\n".join([*lines, f"{promise} every check of this part pass. {question}".strip()])


def is_the_error_itself(fault: Fault) -> bool:
    """Then Python's own error, once explained, says as much."""
    return fault.kind in ("unknown-name", "unknown-attribute", "needs-self", "unknown-method")


def lines_named(program: Program, places: list[Place], beside: Place | None = None) -> str:
    """Such as "lines 3 and 8 of stack.py". The file of `beside` goes without saying."""
    pieces = []
    for module in dict.fromkeys(module for module, _ in places):
        numbers = list(dict.fromkeys(str(line) for each, line in places if each == module))
        named = f"{'lines' if len(numbers) > 1 else 'line'} {listed(numbers)}"
        is_known = beside is not None and beside[0] == module
        pieces.append(named if is_known else f"{named} of {program.origin(module)}")
    return " and ".join(pieces)


def credit_note(program: Program, part: str, repair: Repair) -> str:
    size, where = repair.patch.size, lines_named(program, repair.patch.lines)
    change = f"one small change at {where}"
    if size > 1:
        change = f"a change of {size} lines, at {where},"
    earned = f"each of its failed checks earns {repair.credit:.0%} of its marks"
    return f"{change} would fix the part `{part}`, so {earned}"


def edge_text(edge: Edge | None) -> str:
    sentences = []
    if edge and edge.right:
        sentences.append(f"Your code is right for {edge.right}, but wrong for {edge.wrong}.")
    if edge and edge.shared:
        sentences.append(f"Every call that goes wrong in this check has {edge.shared}.")
    return " ".join(sentences)
