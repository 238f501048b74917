"""Slow, plain solvers, straight from the rules. They share no code with the package."""

from functools import cache


def textbook_table(costs):
    """The cubic DP. `[i][j]` is the cost of positions i..j, counted from 1, and 0 for one number or none."""
    n, price = len(costs), [0, *costs]
    f = [[0] * (n + 2) for _ in range(n + 2)]
    for length in range(2, n + 1):
        for i in range(1, n - length + 2):
            j = i + length - 1
            f[i][j] = min(price[k] + max(f[i][k - 1], f[k + 1][j]) for k in range(i, j + 1))
    return f


def textbook_cost(costs):
    return textbook_table(costs)[1][len(costs)]


def textbook_solution(costs):
    """The cost, and every optimal first guess as a position from 1."""
    f, n = textbook_table(costs), len(costs)
    optimal = [
        k for k in range(1, n + 1) if n == 1 or costs[k - 1] + max(f[1][k - 1], f[k + 1][n]) == f[1][n]
    ]
    return f[1][n], optimal


def weighted_solution(weights):
    """The least sum of weight times guesses, and every first guess that attains it, from 1."""

    @cache
    def least(start, stop):
        if start == stop:
            return 0
        return sum(weights[start:stop]) + min(
            least(start, k) + least(k + 1, stop) for k in range(start, stop)
        )

    n = len(weights)
    return least(0, n), [
        k + 1 for k in range(n) if sum(weights) + least(0, k) + least(k + 1, n) == least(0, n)
    ]


@cache
def every_plan(n):
    """Every search tree on n secrets, as the turn on which it finds each."""
    if n == 0:
        return [()]
    return [
        (*(turn + 1 for turn in left), 1, *(turn + 1 for turn in right))
        for guess in range(n)
        for left in every_plan(guess)
        for right in every_plan(n - guess - 1)
    ]


@cache
def textbook_drops(floors, bulbs):
    if floors == 0 or bulbs == 1:
        return floors
    return 1 + min(
        max(textbook_drops(floor - 1, bulbs - 1), textbook_drops(floors - floor, bulbs))
        for floor in range(1, floors + 1)
    )
