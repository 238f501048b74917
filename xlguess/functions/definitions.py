"""The cell functions."""

from __future__ import annotations

from xlguess.errors import OutOfRange
from xlguess.functions.kinds import Choice, Whole
from xlguess.functions.registry import cell_function
from xlguess.games import bisection, bracketing, interval_dp

MAX_PRICE = 10**12
MAX_UNROUNDED_BIDS = 50

PRICE = Whole(-MAX_PRICE, MAX_PRICE)
# One further, so that the largest price has a ceiling above it.
BOUND = Whole(-MAX_PRICE - 1, MAX_PRICE + 1)
POSITIVE_PRICE = Whole(1, MAX_PRICE)
ROUNDING = Choice(*bisection.ROUNDINGS)


@cell_function(
    n=(Whole(1, 2000), "Largest possible secret"),
    low=(Whole(1, 2000), "Smallest possible secret"),
    example=(10,),
)
def guess_cost(n: int, low: int = 1) -> int:
    """Least money that guarantees a win on low..n when a wrong guess of k costs k."""
    if low > n:
        raise OutOfRange(f"low ({low}) must not be above n ({n}).")
    return interval_dp.table(range(low, n + 1))[0][-1]


@cell_function(
    target=(PRICE, "The price to find"),
    floor=(BOUND, "A number below the price; never bid itself"),
    ceiling=(BOUND, "A number above the price; never bid itself"),
    rounding=(ROUNDING, "How a bid is rounded: down, up or none"),
    shape="table",
    example=(407,),
)
def guess_bisect(
    target: int, floor: int = 0, ceiling: int = 1024, rounding: str = "down"
) -> list[list[object]]:
    """The Clock Game's table, one row a bid: floor, bid, clue, ceiling."""
    if not floor < target < ceiling:
        raise OutOfRange(f"target ({target}) must lie above floor ({floor}) and below ceiling ({ceiling}).")
    return [list(turn) for turn in bisection.play(target, floor, ceiling, rounding, MAX_UNROUNDED_BIDS)]


@cell_function(
    target=(POSITIVE_PRICE, "The number to find"),
    start=(POSITIVE_PRICE, "The first bid"),
    shape="table",
    example=(407,),
)
def guess_bracket(target: int, start: int = 500) -> list[list[object]]:
    """The table of a search with no known ceiling, one row a bid: floor, bid, clue, ceiling."""
    return [list(turn[:4]) for turn in bracketing.play(target, start)]
