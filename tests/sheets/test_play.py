import pytest

from tests.sheets.live import built, show, type_in
from xlguess.games import bisection

HIGH, LOW = "Too High", "Too Low"


def clues_for(secret, floor, ceiling):
    return [clue for _, _, clue, _ in bisection.play(secret, floor, ceiling, "down", 50)]


def test_it_finds_every_secret(engine):
    changes = [{"ceiling": 101, "clues": clues_for(secret, 0, 101)} for secret in range(1, 101)]
    sheets = type_in(engine, built("play"), changes)
    assert [sheet["answer"] for sheet in sheets] == list(range(1, 101))
    assert all(sheet["status"].startswith("Found") for sheet in sheets)


def test_the_rows_suffice_for_the_widest_range(engine):
    floor, ceiling = -(10**12) - 1, 10**12 + 1
    clues = clues_for(10**12, floor, ceiling)
    assert show(engine, built("play"), floor=floor, ceiling=ceiling, clues=clues)["answer"] == 10**12


def test_it_shows_what_is_left_in_any_letter_case(engine):
    sheet = show(engine, built("play"), clues=["too high", " TOO  LOW "])
    assert sheet["bids"] == [512, 256, 384]
    assert (sheet["next_bid"], sheet["numbers_left"], sheet["most_bids"]) == (384, 255, 8)
    assert sheet["status"].startswith("Waiting")


def test_most_bids_at_powers_of_two(engine):
    counts = [count for power in range(1, 40) for count in (2**power - 1, 2**power)]
    sheets = type_in(engine, built("play"), [{"ceiling": count + 1} for count in counts])
    assert [sheet["most_bids"] for sheet in sheets] == [count.bit_length() for count in counts]


@pytest.mark.parametrize(
    ("clues", "words"),
    [
        ([HIGH] * 10, "contradict each other"),
        ([HIGH, None, LOW], "a row was skipped"),
        ([None, "Stop"], "a row was skipped"),
        (["Stop", LOW], "later clues contradict"),
        ([HIGH, "higher"], "the clue for turn 2 must be"),
        ([7], "the clue for turn 1 must be"),
        (["*"], "the clue for turn 1 must be"),
    ],
)
def test_mistakes_in_the_clues(engine, clues, words):
    sheet = show(engine, built("play"), clues=clues)
    assert sheet["status"].startswith("Bad input")
    assert words in sheet["status"]
    assert (sheet["answer"], sheet["next_bid"]) == ("", "")
