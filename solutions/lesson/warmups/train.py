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
    # BEGIN SOLUTION
    seats = 0
    here = front
    while here is not None:
        seats += here.seats
        here = here.behind
    return seats
    # END SOLUTION


def add_behind(carriage: Carriage, seats: int) -> None:
    """Couple a new Carriage directly behind this one. The rest of the train follows the new one."""
    # BEGIN SOLUTION
    rest = carriage.behind
    carriage.behind = Carriage(seats, rest)
    # END SOLUTION
