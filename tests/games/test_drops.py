import pytest

from tests.oracles import textbook_drops
from xlguess import guess_drops
from xlguess.games.drops import fewest_drops, floors_settled


@pytest.mark.parametrize(
    ("floors", "bulbs", "drops"),
    [
        *[(2, 1, 2), (6, 2, 3), (14, 3, 4), (25, 3, 5), (100, 2, 14), (105, 2, 14), (106, 2, 15)],
        *[(100, 3, 9), (100, 20, 7), (10**13, 1, 10**13), (10**13, 2, 4_472_136), (10**13, 10**13, 44)],
    ],
)
def test_known_buildings(floors, bulbs, drops):
    assert guess_drops(floors, bulbs) == drops


@pytest.mark.parametrize("bulbs", range(1, 9))
def test_against_the_textbook(bulbs):
    for floors in range(130):
        drops = textbook_drops(floors, bulbs)
        assert fewest_drops(floors, bulbs) == drops
        assert floors <= floors_settled(drops, bulbs)
        assert floors == 0 or floors > floors_settled(drops - 1, bulbs)
