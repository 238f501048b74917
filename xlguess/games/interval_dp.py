"""Pay your wrong guess, for any non-negative costs, in O(n^2)."""

from __future__ import annotations

from collections import deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def table(costs: Sequence[int]) -> list[list[int]]:
    """`table[i][j]` is the least money that guarantees a win on positions i..j, and 0 where j <= i."""
    size = len(costs)
    least = [[0] * size for _ in range(size + 1)]
    left_dearer: list[deque[tuple[int, int]]] = [deque() for _ in range(size)]
    for last in range(1, size):
        right_dearer: deque[tuple[int, int]] = deque([(last, costs[last])])
        crossing = last
        for first in range(last - 1, -1, -1):
            row = least[first]
            # From `crossing` on, the numbers left of a guess cost more than those right of it.
            while crossing > first and row[crossing - 1] >= least[crossing + 1][last]:
                crossing -= 1
            _push(right_dearer, first, costs[first] + least[first + 1][last])
            while right_dearer[0][0] > crossing:
                right_dearer.popleft()
            lefts = left_dearer[first]
            _push(lefts, last, costs[last] + row[last - 1])
            while lefts and lefts[0][0] <= crossing:
                lefts.popleft()
            row[last] = min(right_dearer[0][1], lefts[0][1]) if lefts else right_dearer[0][1]
    return least[:size]


def _push(window: deque[tuple[int, int]], guess: int, cost: int) -> None:
    while window and window[-1][1] >= cost:
        window.pop()
    window.append((guess, cost))


def solve(costs: Sequence[int]) -> tuple[int, int]:
    """The least money that guarantees a win on all positions, and the lowest optimal first guess."""
    if len(costs) == 1:
        return 0, 0
    least = table(costs)
    lefts, rights = [0, *least[0]], [*(row[-1] for row in least[1:]), 0]
    totals = [cost + max(left, right) for cost, left, right in zip(costs, lefts, rights)]
    return least[0][-1], totals.index(least[0][-1])
