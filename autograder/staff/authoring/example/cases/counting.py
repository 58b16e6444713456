"""Inputs for the checks. This folder never goes into a kit."""

WORDS = ["a", "an", "of", "the", "sea", "wind", "rain", "cloud", "storm"]


def counting_cases(rng, public):
    """Called once for the kit, and once more for grading, with the course's private seed."""
    if public:
        return {"texts": ["to be or not", "one two six", "alone"]}
    return {"texts": [" ".join(rng.choices(WORDS, k=5)) for _ in range(10)]}
