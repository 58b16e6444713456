"""Setting up a Game on a known deck, and reading the table afterwards.

Cards are numbered from 1: first those already in the hand, then the main deck from its top.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from autograder.plugin import Call, Failure, Lab, Plain, Student, constant, probe

from .. import examples
from ..cards import hand_text

Script = list[int]
Case = tuple[str, list[int], list[int], bool, Script]  # The arguments of play().
# The second cards that bring a ten to a total on which the coin is tossed.
COIN_RANKS = range(constant("PLAYER_DRAWS_UP_TO") - 9, constant("PLAYER_STANDS_ABOVE") - 9)
COIN_HAND = [10, COIN_RANKS[len(COIN_RANKS) // 2]]
_DRAWS = 8
_COIN_SCRIPTS = [[0] * _DRAWS, [-1] * _DRAWS]
_COIN_SCRIPTS += [[pow(7, 40 + 9 * n + k, 2**61 - 1) for k in range(_DRAWS)] for n in range(30)]


class Table(NamedTuple):
    returned: Plain
    player: list[int]
    dealer: list[int]
    left: list[int]
    counts: list[Plain]
    shown: list[list[int]]  # The sizes of the two hands at each show_table().
    draws: int
    used: list[str]


@probe
def noting_table(lab: Lab, own: Any) -> Callable[..., object]:
    """The given show_table only prints, so it is skipped. One that does more is run, but as
    given code it can cost no marks."""
    given = {"quiet", "player", "dealer", "print", "total", "soft_aces", "print_deck"}
    code = getattr(own, "__code__", None)
    is_extended = code is not None and (code.co_argcount > 1 or not given >= {*code.co_names})

    def note_table(game: Any, *arguments: Any, **options: Any) -> Any:
        if lab.notes is not None and len(lab.notes) < 60:
            lab.notes.append((len(game.player), len(game.dealer)))
        try:
            return own(game, *arguments, **options) if is_extended else None
        except Exception:
            return None

    return note_table


@probe
def new_game(lab: Lab, cards: list[Any], options: dict[str, object]) -> Any:
    """A Game whose show_table() notes the sizes of the hands, in `lab.notes`."""
    own = getattr(lab.Game, "show_table", None)
    if getattr(own, "__name__", "") != "note_table":
        lab.Game.show_table = noting_table(lab, own)
    lab.notes = None
    return lab.Game(lab.deck(cards), lab.chance.rng, **options)


@probe
def play(
    lab: Lab, who: str, hand: list[int], deck: list[int], soft: bool, script: Script
) -> list[Any]:
    """The fields of a Table. `who` is player, dealer, session, or second (after another)."""
    earlier = lab.cards([13, 9, 12, 10]) if who == "second" else []
    cards = lab.cards(hand + deck)
    game = new_game(lab, earlier + cards[len(hand) :], {} if soft else {"soft_aces": False})
    for card in cards[: len(hand)]:
        getattr(game, who).push(card)
    if who == "player":
        game.dealer.push(lab.Card(7, 0))
    elif who == "dealer":
        game.player.push(lab.Card(10, 0))
        game.player.push(lab.Card(10 if deck[0] % 2 else 3, 0))  # Ahead or behind: no matter.
    elif earlier:
        game.play_session()
        game.player_wins = game.dealer_wins = game.ties = 10
    is_turn = who in ("player", "dealer")
    lab.notes = None if is_turn else []
    with lab.chance.scripted(script) as run:
        returned = getattr(game, f"play_{who}" if is_turn else "play_session")()
    numbers = lab.numbering(cards)
    counts = () if is_turn else map(lab.plain, (game.player_wins, game.dealer_wins, game.ties))
    return [
        lab.plain(returned),
        sorted(numbers(game.player)) if who != "dealer" else [],
        sorted(numbers(game.dealer)) if who != "player" else [],
        numbers(game.main_deck),
        [n - 10 if earlier and type(n) is int else n for n in counts],
        lab.notes,
        len(run.sizes),
        sorted(run.used),
    ]


@probe
def play_each_side(
    lab: Lab, who: str, hand: list[int], deck: list[int], soft: bool, sides: list[Script]
) -> list[list[Any]]:
    """If nothing was drawn, the coin's other side could make no difference."""
    first = play(lab, who, hand, deck, soft, sides[0])
    others = sides[1:] if first[-1] else []
    return [first, *(play(lab, who, hand, deck, soft, side) for side in others)]


def call(who: str, hand: list[int], deck: list[int], soft: bool, *_: object) -> Call:
    setting = "" if soft else "With soft_aces=False, "
    coming = f"{hand_text(deck)} in the main deck (top first)"
    options = "quiet=True" if soft else "soft_aces=False, quiet=True"
    if who in ("player", "dealer"):
        words = f"{setting}play_{who}(), with {hand_text(hand)} in the hand and {coming},"
        other = "game.dealer" if who == "player" else "game.player"
        theirs = [7] if who == "player" else [10, 10 if deck[0] % 2 else 3]
        hands = examples.pushes(f"game.{who}", hand[::-1]), examples.pushes(other, theirs)
        return Call(words, game_code(deck, options), *hands, f"game.play_{who}()")
    words = f"{setting}{'The second ' if who == 'second' else ''}play_session(), with {coming},"
    earlier = [13, 9, 12, 10] if who == "second" else []
    return Call(
        words, game_code(earlier + deck, options), *["game.play_session()"] * (2 if earlier else 1)
    )


def game_code(deck: list[int], options: str) -> str:
    return f"{examples.deck('deck', deck)}\ngame = Game(deck, {examples.RNG}, {options})"


def ending_as(described: Call, table: Table) -> Call:
    """The same call, on the side of the coin that gave this table."""
    return Call(described, described.code, shows_it=f"len(deck) == {len(table.left)}")


def tables(student: Student, cases: list[Case]) -> list[Table]:
    return [Table(*seen) for seen in student.each(play, cases, call)]


def both_sides(student: Student) -> list[Script]:
    """Two scripts of draws that land the student's coin on opposite sides, if any two do."""
    by_side: dict[int, Script] = {}
    for script in _COIN_SCRIPTS:
        try:
            seen = student.recall(play, "player", COIN_HAND, [10, 10], True, script)
        except Failure:
            break
        if Table(*seen).draws <= _DRAWS:
            by_side.setdefault(len(Table(*seen).player), script)
        if len(by_side) > 1:
            return list(by_side.values())
    return _COIN_SCRIPTS[:2]
