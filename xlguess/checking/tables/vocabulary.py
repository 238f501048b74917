"""The words that people use for a table's columns, its target and its clues."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from xlguess.games.bisection import STOP, TOO_HIGH, TOO_LOW

FLOOR, BID, CLUE, CEILING = "floor", "bid", "clue", "ceiling"

_LONGEST_LABEL = 80
_FILLER = r"the|a|my|your|our|s|current|player|computer|contestant|host|value|number|amount|price|in|feet|ft"
_BOUND = r"(?: (?:bound|boundary|limit|end|guess|bid|possible|range|height|index))*"
_HEADERS = {
    FLOOR: rf"(?:range )?(?:floor|low|lo|lower|lowest|min|minimum|bottom|left|from|lb){_BOUND}",
    CEILING: rf"(?:range )?(?:ceiling|ceil|high|hi|upper|highest|max|maximum|top|right|to|ub){_BOUND}",
    BID: r"(?:next )?(?:bids?|guess(?:es)?|mid|middle|midpoint|offer|probe|estimate|average"
    r"|(?:drop |test )?height|drop from)(?: (?:point|guess|bid|mid|made))?",
    CLUE: r"clues?|hints?|result|response|reply|feedback|outcome|verdict|says|answer|status|comparison"
    r"|(?:too )?high(?:er)? (?:or )?(?:too )?low(?:er)?",
}
_TARGET = re.compile(
    r"(?:(?:enter|type|the|a|your|my|actual|retail|true|real|correct|hidden|item) )*"
    r"(?:(?:price|target|secret|goal|answer|threshold|mystery|(?:number|value|price) to (?:find|guess)"
    r"|break(?:s|ing)?)(?: (?:price|number|value|height|point|floor|at|from|is|here|ft|feet))*"
    r"|(?<=hidden |actual )(?:number|value)|(?<=true )value)"
)
_CLUES = {
    TOO_HIGH: r"(?:.* )?(?:too ?(?:high|hi|big|large|much)|go (?:lower|down))(?: .*)?"
    r"|high|hi|over|broken?|breaks",
    TOO_LOW: r"(?:.* )?(?:too ?(?:low|lo|small|little)|go (?:higher|up))(?: .*)?"
    r"|low|lo|under|survive[ds]|intact",
    STOP: r"(?:you |that s |just )?(?:stop|correct|found|win|won|winner|got it|done|hit|bingo|equal|exact"
    r"|exactly|right|match)(?: .*)?",
}
# "Higher" may describe the bid or advise the player, so a table has to show which.
_EITHER_WAY = re.compile(r"(?:guess |bid )?(?:higher|lower)|up|down|more|less|above|below|[hl<>=↑↓]")
_DROPPING = re.compile(r"\b(?:drop|height|break|broke|surviv|bulb)", re.I)
_TOTALS = re.compile(r"(?:grand |sub ?)?totals?|sum|count|average|mean")


@lru_cache(maxsize=4096)
def words(text: object) -> str:
    """Small letters and single spaces, without digits, marks or anything in brackets."""
    if not isinstance(text, str) or len(text) > _LONGEST_LABEL:
        return ""
    plain = unicodedata.normalize("NFKC", re.sub(r"_x[0-9A-F]{4}_|\(.*?\)|\[.*?\]", " ", text))
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", plain).casefold()))


@lru_cache(maxsize=4096)
def role_of(header: object) -> str | None:
    core = " ".join(word for word in words(header).split() if not re.fullmatch(_FILLER, word))
    role = next((role for role, pattern in _HEADERS.items() if re.fullmatch(pattern, core)), None)
    return None if role == BID and "#" in str(header) else role  # "Guess #" counts the turns


def names_a_target(label: object) -> bool:
    return bool(_TARGET.fullmatch(words(label)))


def clue_word(shown: object) -> str:
    """What tells one clue from another: its words, or else its signs."""
    return words(shown) or str(shown).strip()


@lru_cache(maxsize=4096)
def clue_meant(word: str) -> str | None:
    return next((clue for clue, pattern in _CLUES.items() if re.fullmatch(pattern, word)), None)


def is_a_clue(shown: object) -> bool:
    word = clue_word(shown)
    return bool(clue_meant(word) or _EITHER_WAY.fullmatch(word))


def is_about_dropping(text: object) -> bool:
    return isinstance(text, str) and bool(_DROPPING.search(text))


def names_a_total(label: object) -> bool:
    return bool(_TOTALS.fullmatch(words(label)))
