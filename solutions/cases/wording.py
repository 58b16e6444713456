"""Values for docstrings, lessons, titles and advice, so that they follow a change of the rules."""

from autograder.plugin import constant

from ..checks.support.cards import RANK_LABELS
from .game import dealer_takes, winner
from .recorded_deals import recorded_deals, worked_deal
from .scoring import ACE, TARGET, score

_LIMIT = constant("DEALER_DRAWS_UP_TO")
_HITS_SOFT = dealer_takes([ACE, _LIMIT - 10], [2] * 12, True) != [0]


def scores(*hands: str) -> str:
    ranks = [[RANK_LABELS.index(label) + 1 for label in hand.split(", ")] for hand in hands]
    return "   ".join(f"{h} scores {score(r)}." for h, r in zip(hands, ranks, strict=True))


def decision(player: int, dealer: int) -> str:
    return f"decide_winner({player}, {dealer}) is {winner(player, dealer)}"


def cards_taken(held: int, deck: list[int]) -> str:
    (count,) = dealer_takes([held], [*deck, *[10] * 5], True)
    return " and ".join(f"the {rank}" for rank in deck[:count]) or "no card"


TEMPLATE_VALUES = {
    "scores": scores,
    "winner": decision,
    "taken": cards_taken,
    "RECORDED_DEALS": recorded_deals(),
    "WORKED_DEAL": worked_deal(),
    "LIMITS": f"{TARGET} or {TARGET + 1}",
    "WHY_ONE_ACE": (
        "Two aces at 11 make 22. So how many aces in one hand can ever count 11?"
        if TARGET < 22
        else "In this game at most one ace in a hand counts 11, even if there is room for two."
    ),
    "DEALER_HITS_SOFT": _HITS_SOFT,
    "DEALER_DRAWS_ON": f"{_LIMIT} or less",
    "DEALER_DRAWS_BY_NAME": "DEALER_DRAWS_UP_TO or less",
    "ELSE_OR_HIGHER": "higher",
    "WHEN_DEALER_STANDS": (
        f"The dealer should stand on every total above {_LIMIT}, with or without an ace."
    ),
}
if _HITS_SOFT:
    TEMPLATE_VALUES |= {
        "DEALER_DRAWS_ON": f"{_LIMIT} or less and on a soft {_LIMIT + 1}",
        "DEALER_DRAWS_BY_NAME": f"DEALER_DRAWS_UP_TO or less, or is a soft {_LIMIT + 1}",
        "ELSE_OR_HIGHER": "else",
        "WHEN_DEALER_STANDS": f"The dealer draws on {_LIMIT + 1} only if an ace in it counts 11.",
    }
