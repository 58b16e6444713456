"""A week's rain. Gather a fact in a loop, and decide after it.

These calls are checked:
    kind_of_week([0, 3, 0])  ->  'dry'
    kind_of_week([0, 3, 1])  ->  'wet'
    kind_of_week([2, 2, 0, 0, 0])  ->  'dry'
    kind_of_week([])  ->  'dry'
"""


def kind_of_week(days: list[int]) -> str:
    """Each number is one day's rain. Return "wet" if more than half are above 0, else "dry"."""
    # BEGIN SOLUTION
    rainy = 0
    for rain in days:
        if rain > 0:
            rainy += 1
    return "wet" if rainy > len(days) / 2 else "dry"
    # END SOLUTION
