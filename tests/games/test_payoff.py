from collections import Counter
from fractions import Fraction
from statistics import stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.oracles import weighted_solution
from xlguess import guess_bisect, guess_ev, guess_ev_weighted, guess_next_weighted, guess_simulate
from xlguess.errors import OutOfRange
from xlguess.games import payoff

STANDARD_ERROR = 0.0042  # of 100,000 games on 1..100


def test_the_five_dollar_game():
    assert payoff.wins_by_turn(100) == [1, 2, 4, 8, 16, 32, 37]
    assert guess_ev(100) == Fraction(1, 5)


def test_the_count_of_wins_is_what_playing_gives():
    for n in range(1, 135):
        turns = [len(guess_bisect(secret, 0, n + 1)) for secret in range(1, n + 1)]
        assert turns == [payoff.guesses_needed(secret, n) for secret in range(1, n + 1)]
        assert dict(enumerate(payoff.wins_by_turn(n), start=1)) == Counter(turns)
        assert guess_ev(n, 7, 2) == Fraction(sum(7 - 2 * (turn - 1) for turn in turns), n)


def test_money_is_exact():
    assert guess_ev(100, 0.5, 0.1) == Fraction(1, 50)
    assert guess_ev(3, Fraction(1, 3), Fraction(1, 2)) == 0
    assert guess_ev(100, 0, 0) == 0


def test_a_huge_perfect_tree():
    n = 2**43 - 1
    assert guess_ev(n) == 6 - Fraction(42 * 2**43 + 1, n)


def test_simulations_scatter_around_the_expected_value():
    means = [float(guess_simulate(100, 100_000, seed)) for seed in range(20)]
    assert all(abs(mean - 0.2) < 4 * STANDARD_ERROR for mean in means)
    assert STANDARD_ERROR / 2 < stdev(means) < STANDARD_ERROR * 2


def test_a_seed_always_draws_the_same_games():
    assert guess_simulate(100, 1000) == guess_simulate(100, 1000, 0) == Fraction(203, 1000)
    assert guess_simulate(100, 1000, 0, 10, 2) == Fraction(406, 1000)


def test_simulating_the_smallest_and_largest_games():
    assert guess_simulate(1, 10) == 5
    assert abs(guess_simulate(10**13, 10_000) - guess_ev(10**13)) < 0.06  # four standard errors


@given(st.lists(st.integers(0, 3) | st.integers(0, 10**6), min_size=1, max_size=30).filter(any))
def test_weights_against_the_textbook(weights):
    total, optimal = weighted_solution(weights)
    for typed in (weights, [weight / 1000 for weight in weights]):
        assert guess_ev_weighted(typed, 9, 2) == 9 - 2 * (Fraction(total, sum(weights)) - 1)
        assert guess_next_weighted(typed) == optimal[0]


@pytest.mark.parametrize("n", [1, 2, 100, 2000])
def test_equal_weights_are_the_plain_game(n):
    assert guess_ev_weighted([0.1] * n) == guess_ev(n)


def test_weights_that_fade_make_a_plan_deeper_than_the_recursion_limit():
    assert guess_next_weighted([0.5**place for place in range(1070)]) == 1


def test_some_secret_must_be_possible():
    assert (guess_ev_weighted([0, 0, 1]), guess_next_weighted([0, 0, 1])) == (5, 3)
    for function in (guess_ev_weighted, guess_next_weighted):
        with pytest.raises(OutOfRange, match="must not all be 0"):
            function([0, 0])
