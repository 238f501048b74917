"""The solvers beside the textbook DP: `python -m tests.benchmarks.solver [speed] [growth] [limits]`.

Nothing timed here is cached. All three parts together take a few minutes.
"""

import sys
from functools import partial
from random import Random

import xlguess
from tests.benchmarks.timing import (
    as_memory,
    as_ratio,
    as_time,
    cpu_seconds,
    machine,
    peak_bytes,
    print_table,
)
from tests.oracles import textbook_cost
from xlguess.games import budget, interval_dp, search_tree


def seeded_values(count):
    random = Random(count)
    return [random.randint(1, 1000) for _ in range(count)]


def speed():
    near_the_limit = [10**13 - 37_000_000_007 * step for step in range(10)]
    own_costs = seeded_values(400)
    at_100, at_200 = (partial(textbook_cost, range(1, n + 1)) for n in (100, 200))
    races = [
        ("GUESS_COST(200)", [partial(xlguess.guess_cost, 200)], "n = 200", at_200),
        (
            "GUESS_COST, mean of ten n near 10^13",
            [partial(xlguess.guess_cost, n) for n in near_the_limit],
            "n = 100",
            at_100,
        ),
        ("GUESS_COST_SERIES(200000)", [partial(xlguess.guess_cost_series, 200_000)], "n = 200", at_200),
        (
            "GUESS_COST_CUSTOM, 400 random costs",
            [partial(xlguess.guess_cost_custom, own_costs)],
            "the same costs",
            partial(textbook_cost, own_costs),
        ),
        ("GUESS_EV_ADVERSARY(100)", [partial(xlguess.adversary_equilibrium, 100)], "n = 200", at_200),
    ]
    print_table(["work", "time", "textbook DP on", "its time", "result"], (_race(*race) for race in races))


def _race(name, works, rival_name, rival):
    theirs, *each = cpu_seconds(rival, *works, repeats=7)
    ours = sum(each) / len(each)
    verdict = f"{as_ratio(theirs / ours)} faster" if ours < theirs else f"{as_ratio(ours / theirs)} its time"
    return name, as_time(ours), rival_name, as_time(theirs), verdict


def growth():
    # The games themselves, because ten times some of these sizes is past the cell functions' limits.
    sized = [
        ("one cost", 200, lambda n: partial(budget.cost, 1, n)),
        ("one cost", 10**13, lambda n: partial(budget.cost, 1, n)),
        ("the series", 200_000, lambda n: partial(budget.series, n)),
        ("own costs", 400, lambda n: partial(interval_dp.solve, seeded_values(n))),
        ("weights", 200, lambda n: partial(search_tree.best_plan, seeded_values(n))),
    ]
    header = ["work", "size", "peak memory", "time at ten times the size", "peak memory there"]
    print_table(header, (_grown(*each) for each in sized))


def _grown(name, size, work_of):
    works = work_of(size), work_of(10 * size)
    small, large = cpu_seconds(*works, repeats=2)
    lean, fat = (as_memory(peak_bytes(work)) for work in works)
    return name, f"{size:,}", lean, as_ratio(large / small), fat


def limits():
    # Both lists need about the most digits that exact sums are allowed.
    fading = [0.7**place for place in range(2000)]
    longest = [10**149 + place * 10**145 for place in range(2000, 0, -1)]
    works = {
        "GUESS_NEXT(10^13)": partial(xlguess.guess_next, 10**13),
        "GUESS_PATH(1, 10^13)": partial(xlguess.guess_path, 1, 10**13),
        "GUESS_REACH(3 * 10^14)": partial(xlguess.guess_reach, 3 * 10**14),
        "GUESS_TABLE(200)": partial(xlguess.guess_table, 200),
        "GUESS_COST_SERIES(1000000)": partial(xlguess.guess_cost_series, 1_000_000),
        "GUESS_COST_CUSTOM, 2,000 random costs": partial(xlguess.guess_cost_custom, seeded_values(2000)),
        "GUESS_NEXT_CUSTOM, 2,000 falling costs of 150 digits": partial(xlguess.guess_next_custom, longest),
        "GUESS_EV_WEIGHTED, 2,000 random weights": partial(xlguess.guess_ev_weighted, seeded_values(2000)),
        "GUESS_EV_WEIGHTED, 2,000 weights from 1 to 1e-310": partial(xlguess.guess_ev_weighted, fading),
        "GUESS_EV_ADVERSARY(128)": partial(xlguess.adversary_equilibrium, 128),
        "GUESS_SIMULATE(100, 100000)": partial(xlguess.guess_simulate, 100, 100_000),
        "GUESS_SIMULATE(10^13, 1000000)": partial(xlguess.guess_simulate, 10**13, 1_000_000),
    }
    rows = (
        (name, as_time(*cpu_seconds(work, repeats=2)), as_memory(peak_bytes(work)))
        for name, work in works.items()
    )
    print_table(["work", "time", "peak memory"], rows)


PARTS = {"speed": speed, "growth": growth, "limits": limits}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part called {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    print(machine())
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
