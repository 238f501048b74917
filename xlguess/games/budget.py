"""Pay your wrong guess, where a wrong guess of k costs k: the budget method."""

from __future__ import annotations

from xlguess.games.bisection import STOP, TOO_HIGH, clue_for
from xlguess.games.packed_trees import perfect_cost, widest


def cost(low: int, high: int) -> int:
    """The least money that guarantees a win on low..high."""
    too_little, enough = -1, perfect_cost((high - low + 1).bit_length() - 1, high)
    while enough - too_little > 1:
        budget = (too_little + enough) // 2
        if affordable(low, high, budget):
            enough = budget
        else:
            too_little = budget
    return enough


def affordable(low: int, high: int, budget: int) -> bool:
    """Whether the budget guarantees a win on low..high."""
    return _lowest_reached(low, high, budget) <= low


def best_guess(low: int, high: int) -> int:
    """An optimal guess on low..high."""
    return _opening(low, high, cost(low, high)) if high > low + 1 else low


def play(target: int, low: int, high: int) -> list[tuple[int, int, str, int, int]]:
    """Floor, bid, clue, ceiling and money paid so far, for each optimal guess up to the winning one."""
    turns, paid = [], 0
    while True:
        guess = best_guess(low, high)
        clue = clue_for(guess, target)
        paid += 0 if clue == STOP else guess
        turns.append((low - 1, guess, clue, high + 1, paid))
        if clue == STOP:
            return turns
        low, high = (low, guess - 1) if clue == TOO_HIGH else (guess + 1, high)


def series(n: int) -> list[int]:
    """The costs of 1..1 up to 1..n."""
    return [cost(1, high) for high in range(1, n + 1)]


def reach(budget: int) -> int:
    """The largest n for which the budget guarantees a win on 1..n."""
    won, lost = 1, budget + 2
    while lost - won > 1:
        n = (won + lost) // 2
        won, lost = (n, lost) if affordable(1, n, budget) else (won, n)
    return won


def _depth(low: int, high: int, budget: int) -> int:
    depth = (high - low + 1).bit_length() - 1
    while perfect_cost(depth, high) > budget:
        depth -= 1
    return depth


def _lowest_reached(low: int, high: int, budget: int) -> int:
    while high > low:
        depth = _depth(low, high, budget)
        lowest = high + 1 - widest(depth + 1, 0, (depth + 1) * high - budget)
        if lowest <= low or (depth + 2) * (lowest - 1) > budget:
            return max(low, lowest)
        guess = _opening(low, high, budget)
        high, budget = guess - 1, budget - guess
    return low


def _opening(low: int, high: int, budget: int) -> int:
    depth = _depth(low, high, budget)
    if (2 << depth) > high - low + 1:
        return high + 1 - (1 << depth)
    highest = max(low, high - widest(depth, 1, (depth + 1) * high - budget))
    guess = max(low, (budget - high) // (high - low).bit_length())
    while guess < highest and (depth + 2) * guess <= budget:
        needed = _lowest_reached(guess + 1, high, budget - guess) - 1
        if needed == guess:
            return guess
        guess = needed
    return highest
