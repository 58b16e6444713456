"""A part's certain faults, from its code and its failing runs, and which explain a failure."""

from autograder.checking.replay import Replay, replay
from autograder.checking.run_faults import faults_from_signs, faults_of_a_crash
from autograder.checking.verdicts import Call, Crash, Verdict
from autograder.sandbox.runner import Runner
from autograder.source import queries
from autograder.source.edits import edits_of
from autograder.source.faults import Fault, faults_in
from autograder.source.program import Program

# These raise at once, so they are no cause of any other failure.
_RAISES = {
    "unknown-name", "needs-self", "two-spellings", "read-too-early", "unknown-method",
    "misspelt-field", "field-never-set", "only-in-init", "not-inherited",
}  # fmt: skip
# Mending one of these takes one plain edit, so it can be seen whether that changes the run.
_PLAIN_TO_MEND = {
    "local-for-field", "not-called", "compares-only", "quoted-truth", "fixed-path", "not-raised",
    "error-returned", "stores-none", "or-value", "text-for-member", "class-not-called",
}  # fmt: skip
_MOST_MENDED = 4
# A run may come to these only because of a fault on another line.
_EFFECTS = {
    "ends-without-return", "bare-return", "no-value-yet", "field-skipped", "field-not-started",
    "field-always-none", "empty-range", "some-paths",
}  # fmt: skip


def faults_of_part(program: Program, part: str) -> list[Fault]:
    """Those that the code alone shows."""
    modules = filter(program.is_students, program.own_sources(part))
    imported = {part, *queries.imported_names(program.sources.get(part, ""))}
    used = [module for module in modules if module.rpartition(".")[2] in imported]
    return [fault for module in used for fault in faults_in(program, module)]


def faults_in_failure(
    program: Program, part: str, verdict: Verdict, seen: Replay, in_code: list[Fault]
) -> list[Fault]:
    """Those that are seen to act in this failure, the most direct first."""
    if verdict.hidden or verdict.status == "waiting":
        return []
    places = verdict.finding.raised.places if isinstance(verdict.finding, Crash) else []
    has_hidden_errors = any(sign.kind == "hidden-error" for sign in seen.signs)
    # That their line ran does not show that these had any effect.
    not_by_running = {*_PLAIN_TO_MEND, "some-paths", *(() if has_hidden_errors else _RAISES)}
    direct, indirect = [], []
    for fault in in_code:
        at = fault.place[0], fault.acts_at
        if fault.kind == "syntax-error" or (
            fault.kind in _RAISES and [at] == places[-1:] and _names_it(verdict, fault)
        ):
            direct.append(fault)
        elif at in seen.lines and fault.kind not in not_by_running:
            is_on_the_way = not places or at in places or has_hidden_errors
            indirect += [fault] if is_on_the_way else []
    if places and not direct:  # A field that is missing because its own line is wrong.
        unset = (each for each in in_code if each.kind in ("local-for-field", "compares-only"))
        direct += [
            f
            for f in unset
            if (f.place[0], f.acts_at) in seen.lines and _lacks_its_field(verdict, f)
        ]
    if not direct:
        direct += faults_of_a_crash(program, verdict, seen)
    own = program.own_sources(part)
    found = [*direct, *indirect, *faults_from_signs(program, verdict, seen)]
    found = [fault for fault in found if fault.place[0] in own and program.line(fault.place)]
    return sorted(found, key=lambda fault: not is_a_sure_cause(fault))


def faults_that_change_the_run(
    program: Program, runner: Runner, part: str, seen: Replay, in_code: list[Fault]
) -> list[Fault]:
    """The first of the plain faults that, once mended, makes this call go differently."""
    ran = [f for f in in_code if f.kind in _PLAIN_TO_MEND and (f.place[0], f.acts_at) in seen.lines]
    for fault in ran[:_MOST_MENDED] if seen.code else ():
        module, line = fault.place
        edits = (each for each in edits_of(program, module, part, {line}) if each.line == line)
        if (edit := next(edits, None)) and edit.is_evident:
            mended = program.with_modules({module: edit.applied(program.sources[module])})
            after = replay(mended, runner, part, Call("", seen.code), "steps")
            if _course_of(after) != _course_of(seen):
                return [fault]
    return []


def _course_of(seen: Replay) -> object:
    """What a call gave, the lines that it ran, and how it left its variables."""
    return seen.result, seen.error, seen.lines, [step.state for step in seen.steps[-1:]]


def is_a_sure_cause(fault: Fault) -> bool:
    """The rest may be harmless, or an effect of another line, which a repair would show."""
    return fault.kind in (*_RAISES, *_PLAIN_TO_MEND, "syntax-error", "no-return", "not-written")


def is_seen_in_the_run(fault: Fault) -> bool:
    """Of the others, it is known only that their lines ran."""
    return fault.kind in (*_EFFECTS, "changed-list", "hidden-error", "unknown-attribute")


def may_be_an_effect(fault: Fault) -> bool:
    return fault.kind in _EFFECTS


def _lacks_its_field(verdict: Verdict, fault: Fault) -> bool:
    assert isinstance(verdict.finding, Crash)
    text = verdict.finding.raised.text
    return "has no attribute" in text and text.endswith(f"{fault.details['field']}'")


def _names_it(verdict: Verdict, fault: Fault) -> bool:
    assert isinstance(verdict.finding, Crash)
    name = fault.details.get("name") or fault.details.get("field")
    return f"{name}'" in verdict.finding.raised.text
