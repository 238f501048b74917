"""GUESS_BISECT and GUESS_BRACKET."""

import pytest

from xlguess import guess_bisect, guess_bracket
from xlguess.errors import OutOfRange

UNFINISHED = [None, None, "Out of rows", None]


def bids(table):
    return [row[1] for row in table]


def test_the_clock_game():
    table = guess_bisect(407)
    assert bids(table) == [512, 256, 384, 448, 416, 400, 408, 404, 406, 407]
    assert (table[0], table[-1]) == ([0, 512, "Too High", 1024], [406, 407, "Stop", 408])
    assert bids(guess_bisect(407, 0, 1000)) == [500, 250, 375, 437, 406, 421, 413, 409, 407]
    assert bids(guess_bisect(59, 0, 101)) == [50, 75, 62, 56, 59]
    assert bids(guess_bisect(-5, -10, 3, " UP ")) == [-3, -6, -4, -5]


@pytest.mark.parametrize("rounding", ["down", "up"])
def test_the_widest_bounds_always_end_in_a_win(rounding):
    for target in (-(10**12), -1, 1, 10**12):
        assert guess_bisect(target, -(10**12) - 1, 10**12 + 1, rounding)[-1][1:3] == [target, "Stop"]


def test_unrounded_bids_that_hit_the_price():
    assert guess_bisect(407, rounding="none") == guess_bisect(407)


@pytest.mark.parametrize(
    ("target", "floor", "ceiling"),
    [(407, 0, 1000), (1, 0, 10**12), (10**12 - 2, 10**12 - 3, 10**12)],  # floats would "hit" the last
)
def test_unrounded_bids_that_never_hit_it_say_so(target, floor, ceiling):
    *turns, last = guess_bisect(target, floor, ceiling, "none")
    assert last == UNFINISHED
    assert turns
    assert all(clue != "Stop" and f"{bid:.15g}" != str(target) for _, bid, clue, _ in turns)


@pytest.mark.parametrize("arguments", [(0,), (1024,), (101, 0, 101), (5, 9, 1)])
def test_a_price_outside_the_bounds(arguments):
    with pytest.raises(OutOfRange, match="must lie above floor"):
        guess_bisect(*arguments)


def test_bracketing():
    assert bids(guess_bracket(407)) == [500, 250, 375, 438, 407]
    assert bids(guess_bracket(63)) == [500, 250, 125, 63]
    assert bids(guess_bracket(5000)) == [500, 1000, 2000, 4000, 8000, 6000, 5000]
    assert guess_bracket(2, 1) == [[None, 1, "Too Low", None], [1, 2, "Stop", None]]
    assert max(len(guess_bracket(target)) for target in range(1, 1001)) == 11
    assert len(guess_bracket(1_000_000)) == 18
