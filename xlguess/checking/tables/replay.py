"""Replay a table's search in Python, and list the cells that differ."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from xlguess.checking.options import BRACKET, BULBS, CLOCK
from xlguess.checking.report import Described, Difference
from xlguess.checking.tables.conventions import Convention
from xlguess.checking.tables.trace import Trace
from xlguess.checking.tables.vocabulary import BID, CEILING, CLUE, FLOOR, clue_word
from xlguess.games import bisection, bracketing
from xlguess.games.bisection import STOP
from xlguess.xlsx.cells import Cell, CellError

_NEVER_WHOLE = "the bid is not rounded, so from here on the bids are fractions and miss the target"
_AFTER_THE_WIN = "the search goes on after the target was found"
_OUT_OF_ROWS = "the table ends before the target is found"

Turn = Mapping[str, float | str | None]


class Outcome(NamedTuple):
    """The differences are in the order of play, so the first is the cause of the rest."""

    cells: int
    differences: list[Difference]


def in_range(trace: Trace, convention: Convention) -> bool:
    if convention.game == BRACKET:
        return trace.target >= 1 and trace.target % 1 == 0
    floor, ceiling = trace.bracket
    return floor - convention.step < trace.target < ceiling + convention.step


def replay(trace: Trace, convention: Convention, formulas: Mapping[Cell, str]) -> Outcome:
    turns = _turns(trace, convention)
    compared, differences = 0, []
    for role, index, expected, reason in _judge(trace, convention, turns):
        compared += 1
        if reason:
            cell = trace.table.columns[role][index]
            number = trace.number(role, index)
            found = trace.shown(role, index) if number is None else number
            differences.append(Difference(cell, formulas.get(cell), found, expected, reason))
    return Outcome(compared, differences)


def _turns(trace: Trace, convention: Convention) -> list[Turn]:
    roles = (FLOOR, BID, CLUE, CEILING)
    if convention.game == BRACKET:
        played = bracketing.play(int(trace.target), int(trace.number(BID, 0) or 1))
        return [dict(zip(roles, turn, strict=False)) for turn in played]
    # Bounds that move one past the bid are those of Python's game, each one further in.
    step, (floor, ceiling) = convention.step, trace.bracket
    turns = bisection.play(trace.target, floor - step, ceiling + step, convention.rounding, trace.turns + 1)
    return [
        dict(zip(roles, (low + step, bid, clue, high - step), strict=True)) for low, bid, clue, high in turns
    ]


def _judge(trace: Trace, convention: Convention, turns: list[Turn]) -> Iterator[tuple[str, int, object, str]]:
    """Each cell that is compared: its role, its turn, what Python expects, and what is wrong with it."""
    # A search on real numbers may stop after any number of drops.
    length = trace.turns_shown if convention.game == BULBS else trace.turns
    for index, turn in enumerate(turns[:length]):
        bid = float(turn[BID] or 0)
        for role in (FLOOR, CEILING, BID):
            expected = turn[role]
            if role in trace.table.columns and isinstance(expected, (int, float)):
                right = trace.shows(role, index, expected)
                if role == BID and convention.game == CLOCK and bid % 1:
                    yield role, index, Described("a whole number"), _NEVER_WHOLE
                    return
                yield role, index, expected, "" if right else f"the {role} differs from Python's"
        if convention.game == BULBS and trace.too_close_to_call(bid):
            return
        if CLUE in trace.table.columns:
            right = convention.clues.get(clue_word(trace.shown(CLUE, index))) == turn[CLUE]
            yield CLUE, index, turn[CLUE], "" if right else "the clue differs from Python's"
    if convention.game != BULBS and len(turns) > length:
        yield BID, length - 1, Described(f"another row, with the bid {turns[length][BID]:.15g}"), _OUT_OF_ROWS
    for index in range(len(turns), length):
        for role in (FLOOR, CEILING, BID, CLUE):
            if role in trace.table.columns:
                yield role, index, None, _AFTER_THE_WIN if _goes_on(trace, convention, role, index) else ""


def _goes_on(trace: Trace, convention: Convention, role: str, index: int) -> bool:
    """After the win a row may be empty, hold a dash or a remark, or repeat the winning bid."""
    shown = trace.shown(role, index)
    if role == CLUE and convention.clues.get(clue_word(shown), STOP) != STOP:
        return True
    other_bid = (
        role == BID and trace.number(BID, index) is not None and not trace.shows(BID, index, trace.target)
    )
    return other_bid or isinstance(shown, CellError)
