"""Inputs for the checks. Grading makes other days, which students have not seen."""

from random import Random


def account_cases(rng: Random, public: bool) -> dict[str, list[str]]:
    return {"days": [_day(rng, 3 if public else 6) for _ in range(3)]}


def _day(rng: Random, length: int) -> str:
    steps = [f"a = Account({rng.randint(0, 900)})"]
    for _ in range(length):
        steps.append(f"a.{rng.choice(['deposit', 'withdraw'])}({rng.randint(1, 900)})")
    return "; ".join([*steps, "(a.balance(), a.history())"])
