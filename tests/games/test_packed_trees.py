"""Facts 4 and 5 of docs/solver.md, checked apart from the solver that leans on them."""

from functools import cache
from random import Random

import pytest

from xlguess.games.packed_trees import packed_opening, perfect_cost


@cache
def least_cost(low, high, depth):
    """The cost of the best plan that pays for at most `depth` guesses."""
    if high <= low:
        return 0
    if high - low + 1 >= 2 << depth:
        return float("inf")
    return min(
        k + max(least_cost(low, k - 1, depth - 1), least_cost(k + 1, high, depth - 1))
        for k in range(low, high + 1)
    )


@pytest.mark.parametrize("high", [64, 75, 130, 200, 1000])
def test_no_plan_of_the_same_depth_allows_a_lower_opening(high):
    for money in range(high - 1, perfect_cost(6, high)):
        guess, depth, price, next_price = packed_opening(high, money)
        assert perfect_cost(depth, high) <= money < perfect_cost(depth + 1, high)
        candidates = range(high - (2 << depth) + 1, high)
        assert guess == next(k for k in candidates if k + least_cost(k + 1, high, depth) <= money)
        assert guess + least_cost(guess + 1, high, depth) <= price <= money < next_price


@cache
def most_saved(depth, earlier):
    half = 1 << depth >> 1
    if depth == 0:
        return earlier
    return max(
        most_saved(depth - 1, earlier + 1) + 2 * earlier * half,
        most_saved(depth - 1, earlier) + (depth + earlier) * half - 1,
    )


def width_by_the_recurrence(depth, saving):
    width, earlier = 1 << depth, 1
    if most_saved(depth, earlier) < saving:
        return width - 1
    for level in range(depth, 0, -1):
        half = 1 << (level - 1)
        if most_saved(level - 1, earlier + 1) + 2 * earlier * half >= saving:
            width, saving, earlier = width + half, saving - 2 * earlier * half, earlier + 1
        else:
            saving -= (level + earlier) * half - 1
    return width


@pytest.mark.parametrize("depth", range(1, 44))
def test_the_price_list_agrees_with_the_recurrence(depth):
    random = Random(depth)
    for _ in range(40):
        high = random.randint(4 << depth, (depth + 4) << depth)
        money = random.randrange(perfect_cost(depth, high), perfect_cost(depth + 1, high))
        guess, _, price, next_price = packed_opening(high, money)
        assert high - guess == width_by_the_recurrence(depth, (depth + 1) * high - money)
        assert packed_opening(high, price)[0] == packed_opening(high, next_price - 1)[0] == guess
        if next_price < perfect_cost(depth + 1, high):
            assert packed_opening(high, next_price)[0] < guess
