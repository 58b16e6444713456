"""Setting up a Game on a known deck, and reading the table afterwards.

Cards are numbered from 1: first those already in the hand, then the main deck from its top.
"""

from typing import Any, NamedTuple

from autograder.checks.words import hand_text
from autograder.plugin import Student, probe

Script = list[int]
_DRAWS = 8
_COIN_SCRIPTS = [[0] * _DRAWS, [-1] * _DRAWS]
_COIN_SCRIPTS += [[pow(7, 40 + 9 * n + k, 2**61 - 1) for k in range(_DRAWS)] for n in range(30)]


class Table(NamedTuple):
    returned: Any
    player: list[int]
    dealer: list[int]
    left: list[int]
    counts: list[Any]
    shown: list[list[int]]  # The sizes of the two hands at each show_table().
    draws: int
    used: list[str]


@probe
def new_game(lab: Any, cards: list[Any], shown: list[Any], options: dict[str, Any]) -> Any:
    def show_table(game: Any) -> None:
        if len(shown) < 60:
            shown.append((len(game.player), len(game.dealer)))

    lab.Game.show_table = show_table
    return lab.Game(lab.deck(cards), lab.chance.rng, **options)


@probe
def play(lab: Any, who: str, hand: list[int], deck: list[int], soft: bool, script: Any) -> Any:
    """`who` is player, dealer, session, or second (a session that follows another)."""
    earlier = lab.cards([13, 9, 12, 8] if who == "second" else [])
    cards, shown = lab.cards(hand + deck), list[Any]()
    game = new_game(lab, earlier + cards[len(hand) :], shown, {} if soft else {"soft_aces": False})
    for card in cards[: len(hand)]:
        getattr(game, who).push(card)
    if who == "player":
        game.dealer.push(lab.Card(7, 0))
    if who == "dealer":
        for card in lab.cards([10, 9]):
            game.player.push(card)
    if earlier:
        game.play_session()
        game.player_wins, game.dealer_wins, game.ties, shown[:] = 10, 10, 10, []
    with lab.chance.scripted(script) as run:
        returned = getattr(game, f"play_{who}" if hand or who == "player" else "play_session")()
    counts = [lab.plain(count) for count in (game.player_wins, game.dealer_wins, game.ties)]
    piles = [lab.order(lab.items(pile), cards) for pile in (game.player, game.dealer, game.main_deck)]
    return [
        lab.plain(returned),
        sorted(piles[0]),
        sorted(piles[1]),
        piles[2],
        [n - 10 if earlier and type(n) is int else n for n in counts],
        shown,
        len(run.sizes),
        sorted(run.used),
    ]


def call(who: str, hand: list[int], deck: list[int], soft: bool, *_: object) -> str:
    setting = "" if soft else "With soft_aces=False, "
    coming = f"{hand_text(deck)} to come"
    if who in ("player", "dealer"):
        return f"{setting}play_{who}(), holding {hand_text(hand)} with {coming},"
    return f"{setting}{'a second ' if who == 'second' else ''}play_session(), with {coming},"


def tables(student: Student, cases: list[Any]) -> list[Table]:
    return [Table(*seen) for seen in student.each(play, cases, call)]


def both_sides(student: Student) -> list[Script]:
    """Two scripts of draws that land the student's coin on opposite sides, if any two do."""
    for scripts in (_COIN_SCRIPTS[:2], _COIN_SCRIPTS):
        cases = [("player", [10, 5], [10, 10], True, script) for script in scripts]
        by_side: dict[int, Script] = {}
        for script, seen in zip(scripts, student.attempts(play, cases, call), strict=False):
            if isinstance(seen, list) and Table(*seen).draws <= _DRAWS:
                by_side.setdefault(len(Table(*seen).player), script)
        if len(by_side) > 1:
            return list(by_side.values())[:2]
    return _COIN_SCRIPTS[:2]
