"""Prove every cost that GUESS_COST_SERIES can give: `python -m tests.games.every_series_cost`.

It takes a few minutes, so the test suite only holds the series to the digest that this prints.
"""

import hashlib
import sys

from xlguess.functions.definitions import MAX_SERIES
from xlguess.games import budget


def digest(costs):
    return hashlib.sha256(",".join(map(str, costs)).encode()).hexdigest()


def is_least(n, cost):
    return budget.affordable(1, n, cost) and (cost == 0 or not budget.affordable(1, n, cost - 1))


def main():
    costs = budget.series(MAX_SERIES)
    for n, cost in enumerate(costs, start=1):
        if not is_least(n, cost):
            sys.exit(f"The series gives {cost} for n = {n}; the exact cost is {budget.cost(1, n)}.")
    print(f"All {len(costs):,} costs are exact. Digest: {digest(costs)}")


if __name__ == "__main__":
    main()
