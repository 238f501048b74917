import random

import pytest

from tests.sheets.live import built, show, type_in


def test_twenty_drops(engine):
    sheet = show(engine, built("bulbs"))
    assert sheet["bids"] == [
        *(512, 256, 384, 448, 416, 400, 408, 404, 406, 407, 407.5, 407.25, 407.375, 407.4375, 407.40625),
        *(407.421875, 407.4140625, 407.41015625, 407.408203125, 407.4072265625),
    ]
    assert sheet["turn_clue"][9] == "Too Low"
    assert sheet["answer"] == 407.4072265625
    assert sheet["error"] == pytest.approx(0.0002265625, abs=1e-12)
    assert sheet["answer_storey"] == 41
    assert sheet["status"].startswith("Within tolerance")


def test_fifty_drops_use_every_digit(engine):
    rng = random.Random(2)
    changes = [{"drops": 50, "target": rng.uniform(0, 1000), "ceiling": 1000} for _ in range(100)]
    for sheet, change in zip(type_in(engine, built("bulbs"), changes), changes, strict=True):
        assert abs(sheet["answer"] - change["target"]) <= 1000 / 2**50 + 1e-13
        assert sheet["status"].startswith("Found") == (sheet["answer"] == change["target"])


def test_an_exact_hit_ends_the_table(engine):
    sheet = show(engine, built("bulbs"), target=400)
    assert (len(sheet["bids"]), sheet["answer"], sheet["answer_storey"]) == (6, 400, 40)
    assert sheet["status"].startswith("Found")
