"""A train. Walk along a chain, and change an arrow.

These calls are checked:
    seats_in(Carriage(40, None))  ->  40
    seats_in(Carriage(40, Carriage(20, Carriage(5, None))))  ->  65
    seats_in(None)  ->  0
    front = Carriage(1, Carriage(3, None)); add_behind(front, 2); front.behind.seats  ->  2
    front = Carriage(1, Carriage(3, None)); add_behind(front, 2); seats_in(front)  ->  6
"""


class Carriage:
    def __init__(self, seats: int, behind: "Carriage | None") -> None:
        self.seats = seats
        self.behind = behind


def seats_in(front: Carriage | None) -> int:
    """Return the number of seats in the whole train. Walk until you reach None."""
    # TODO: replace the next line with your code.
    raise NotImplementedError


def add_behind(carriage: Carriage, seats: int) -> None:
    """Couple a new Carriage directly behind this one. The rest of the train follows the new one."""
    # TODO: replace the next line with your code.
    raise NotImplementedError
