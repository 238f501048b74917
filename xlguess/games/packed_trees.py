"""The widest plan that a budget buys when the number of wrong guesses is limited."""

from __future__ import annotations

_MOST_SAVED: dict[tuple[int, int], int] = {}


def perfect_cost(depth: int, high: int) -> int:
    """The cost of bisecting the 2^(depth+1) - 1 numbers that end at `high`."""
    return depth * (high + 1) - (2 << depth) + 2


def _most_saved(depth: int, paid: int) -> int:
    if depth == 0:
        return paid
    if (depth, paid) not in _MOST_SAVED:
        half = 1 << (depth - 1)
        _MOST_SAVED[depth, paid] = max(
            _most_saved(depth - 1, paid + 1) + 2 * paid * half,
            _most_saved(depth - 1, paid) + (depth + paid) * half - 1,
        )
    return _MOST_SAVED[depth, paid]


def widest(depth: int, paid: int, saving: int) -> int:
    """The most numbers in a tree of at most this depth whose deepest paths save this much."""
    size = 1 << depth
    if _most_saved(depth, paid) < saving:
        return size - 1
    for level in range(depth, 0, -1):
        half = 1 << (level - 1)
        if _most_saved(level - 1, paid + 1) >= saving - 2 * paid * half:
            saving, paid, size = saving - 2 * paid * half, paid + 1, size + half
        else:
            saving -= (level + paid) * half - 1
    return size
