from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data import COSTS, CUSTOM_COSTS
from tests.oracles import textbook_solution, textbook_table
from xlguess import guess_cost_custom, guess_next_custom, guess_table
from xlguess.errors import OutOfRange
from xlguess.games import interval_dp


@pytest.mark.parametrize("case", CUSTOM_COSTS)
def test_reference_cases(case):
    assert guess_cost_custom(case["costs"]) == case["cost"]
    assert guess_next_custom(case["costs"]) == min(case["optimal_first_guesses"])


@pytest.mark.parametrize("largest", [1, 3, 50, 10**12])
@pytest.mark.parametrize("arrange", [list, sorted, lambda costs: sorted(costs, reverse=True)])
def test_every_cell_against_the_textbook(largest, arrange):
    random = Random(largest)
    for size in [*range(1, 25), 60]:
        costs = arrange([random.randint(0, largest) for _ in range(size)])
        assert interval_dp.table(costs) == [row[1:-1] for row in textbook_table(costs)[1:-1]], costs


@given(st.lists(st.integers(0, 40).map(lambda tenths: Fraction(tenths, 10)), min_size=1, max_size=25))
def test_decimal_costs_are_exact(costs):
    cost, optimal = textbook_solution(costs)
    for typed in (costs, [float(each) for each in costs], [str(float(each)) for each in costs]):
        assert (guess_cost_custom(typed), guess_next_custom(typed)) == (cost, optimal[0])


def test_a_cost_too_small_for_float_addition_still_counts():
    costs = [1e-20, 1e14, 1e14, 1e14]  # opening at 1 or 2 adds 1e14 to the other two's 1e14
    assert (guess_cost_custom(costs), guess_next_custom(costs)) == (10**14 + Fraction(1, 10**20), 1)


def test_thirds_stay_thirds():
    assert guess_cost_custom([Fraction(1, 3)] * 8) == 1
    assert guess_cost_custom([[Fraction(1, 3)], [Fraction(1, 2)]]) == Fraction(1, 3)


def test_a_cost_past_fifteen_digits_is_refused_but_its_guess_is_not():
    assert guess_cost_custom([10**15 - 1] * 2) == 10**15 - 1
    assert guess_cost_custom([1e300, 7, 1e300]) == 7
    with pytest.raises(OutOfRange, match="15 digits"):
        guess_cost_custom([6 * 10**14] * 4)
    assert guess_next_custom([10**18 + 1, 10**18]) == 2


def test_the_longest_list():
    assert guess_cost_custom(range(1, 2001)) == COSTS[2000]


def test_long_lists_allow_fewer_digits():
    with pytest.raises(OutOfRange, match="limit of 150 digits"):
        guess_next_custom([1e150] * 1001)


def test_the_table():
    assert guess_table(1) == [[0]]
    assert guess_table(30) == [row[1:-1] for row in textbook_table(range(1, 31))[1:-1]]
    assert guess_table(200)[0] == [COSTS[n] for n in range(1, 201)]
