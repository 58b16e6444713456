"""Takes back what was last done in one window of the marking page."""

import uuid
from typing import NamedTuple

from autograder.common.errors import UsageError
from autograder.staff.ledger.actions import Action, Decisions, Key, timestamp
from autograder.staff.ledger.store import Ledger


class Undone(NamedTuple):
    taken_back: list[Action]
    left: list[tuple[Action, str]]  # Each with the marker who has built on it since.


def undo(ledger: Ledger, who: str, window: str) -> Undone:
    """What another marker has built on is left, and the next undo goes on past it."""
    decisions = ledger.decisions
    actions = decisions.actions.values()
    undone = {action.undoes for action in actions}
    own = [each for each in actions if each.window == window and each.batch]
    batch = next((each.batch for each in reversed(own) if each.batch not in undone), None)
    if batch is None:
        raise UsageError("There is nothing to undo in this window.")
    outcome, at = Undone([], []), timestamp()
    new = [Action(uuid.uuid4().hex, Key("undo"), True, who=who, at=at, undoes=batch)]
    for action in (each for each in own if each.batch == batch):
        if other := _builder_on(action, decisions):
            outcome.left.append((action, other))
            continue
        outcome.taken_back.append(action)
        mine = [each.id for each in decisions.current(action.key) if each.window == window]
        # Each earlier side comes back as its own marker's, so that only they can undo it in turn.
        before = [decisions.actions[each] for each in action.replaces]
        withdrawal = action._replace(value=None, basis="", undoes=batch)
        for side in before or [withdrawal]:
            name = uuid.uuid4().hex
            new.append(side._replace(id=name, at=at, earlier=action.value, replaces=mine, batch=""))
    ledger.add(new)
    return outcome


def _builder_on(action: Action, decisions: Decisions) -> str:
    """Who has replaced this action, or has given the rubric item that it added."""
    current = decisions.current(action.key)
    if not any(each.window == action.window for each in current):
        return current[-1].who
    is_new_item = action.key.kind == "rubric" and not action.replaces
    if is_new_item and (holders := decisions.holders(action.key.subject)):
        key = Key("answer", holders[0], action.key.subject.partition(".")[0])
        return decisions.current(key)[-1].who
    return ""
