"""Water. Return one of an Enum's values.

These calls are checked:
    state_at(-5) == State.ICE  ->  True
    state_at(0) == State.LIQUID  ->  True
    state_at(100) == State.STEAM  ->  True
"""

from enum import Enum


class State(Enum):
    ICE = "ice"
    LIQUID = "liquid"
    STEAM = "steam"


def state_at(degrees: int) -> State:
    """Below 0 it is ice. At 100 or more it is steam. In between it is liquid."""
    # BEGIN SOLUTION
    if degrees < 0:
        return State.ICE
    return State.LIQUID if degrees < 100 else State.STEAM
    # END SOLUTION
