"""Work out which of the usual rules a table plays by."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xlguess.checking.options import BRACKET, BULBS, CHOICES, CLOCK, ONE_PAST, TO_THE_BID, Options
from xlguess.checking.tables.trace import Trace
from xlguess.checking.tables.vocabulary import BID, CEILING, CLUE, FLOOR, clue_meant, clue_word
from xlguess.errors import XlguessError
from xlguess.games import bisection
from xlguess.xlsx.cells import CellError

_WORDING = {
    "down": "rounded down",
    "up": "rounded up",
    "none": "not rounded",
    TO_THE_BID: "to the bid",
    ONE_PAST: "one past the bid",
}


class Convention(NamedTuple):
    """`clues` gives the meaning of each of the table's own words. `notes` tell the user what was taken."""

    game: str
    rounding: str
    bounds: str
    clues: Mapping[str, str]
    notes: tuple[str, ...]

    @property
    def step(self) -> int:
        return int(self.bounds == ONE_PAST)


def choose_game(trace: Trace, options: Options, about_dropping: bool) -> str:
    game = options.game or (BRACKET if _starts_unbounded(trace) else None)
    if game == BRACKET:
        start = trace.number(BID, 0)
        if start is None or start < 1 or start % 1:
            raise XlguessError("A bracketing search must start with a whole bid of at least 1.")
        return game
    if trace.bracket[0] > trace.bracket[1]:
        raise XlguessError("The first floor is above the first ceiling. Are the two columns swapped?")
    return game or (CLOCK if trace.is_whole and not about_dropping else BULBS)


def _starts_unbounded(trace: Trace) -> bool:
    """A damaged first row lacks a bound too, so the second bid must double or halve the first."""
    if trace.table.start(FLOOR) is None and trace.table.start(CEILING) is None:
        return True
    if trace.start(CEILING) is not None or (trace.start(FLOOR) or 0) > 1:
        return False
    ceiling = trace.shown(CEILING, 0) if CEILING in trace.table.columns else None
    if isinstance(ceiling, CellError) or any(map(str.isdigit, str(ceiling))):
        return False
    first, second = trace.number(BID, 0) or 0, trace.number(BID, min(1, trace.turns - 1))
    return first == trace.target or second in (first * 2, (first + 1) // 2)


def infer(game: str, traces: Sequence[Trace], options: Options) -> Convention:
    """The rules that the most turns follow. Each turn is judged by the one before, so a slip counts once."""
    clues, clue_notes = _read_clues(traces)
    if game == BRACKET:
        note = "Taken as a bracketing search: double or halve, then bisect, with halves rounded up."
        return Convention(game, "up", TO_THE_BID, clues, (note, *clue_notes))
    whole = traces[0].is_whole
    roundings = [options.rounding] if options.rounding else CHOICES["rounding"] if whole else ["none"]
    moves = [options.bounds] if options.bounds else CHOICES["bounds"] if whole else [TO_THE_BID]
    slips = {
        (rounding, bounds): sum(_slips(trace, rounding, int(bounds == ONE_PAST)) for trace in traces)
        for rounding in roundings
        for bounds in moves
    }
    best = [pair for pair, count in slips.items() if count == min(slips.values())]
    rounding, bounds = best[0]
    notes = [f"Taken as: bids are {_WORDING[rounding]}, and bounds move {_WORDING[bounds]}."]
    for option, fitting in zip(("rounding", "bounds"), zip(*best, strict=True), strict=True):
        if others := [_WORDING[each] for each in dict.fromkeys(fitting) if each != fitting[0]]:
            subject = "Bids that are" if option == "rounding" else "Bounds that move"
            notes.append(f"{subject} {' or '.join(others)} fit these turns as well; --{option} settles it.")
    return Convention(game, rounding, bounds, clues, (*notes, *clue_notes))


def _bids(trace: Trace) -> Iterator[tuple[int, float]]:
    """The table's own bids, up to the winning one."""
    for index in range(trace.turns):
        bid = trace.number(BID, index)
        if bid is None:
            return
        yield index, bid
        if bid == trace.target:
            return


def _slips(trace: Trace, rounding: str, step: int) -> int:
    bounds = {FLOOR: trace.start(FLOOR) or 0, CEILING: trace.start(CEILING) or 0}
    slips = 0
    for index, bid in _bids(trace):
        for role in bounds:
            if (shown := trace.number(role, index)) is not None:
                slips += shown != bounds[role]
                bounds[role] = shown
        slips += not trace.shows(BID, index, bisection.middle(bounds[FLOOR], bounds[CEILING], rounding))
        bounds |= {CEILING: bid - step} if bid > trace.target else {FLOOR: bid + step}
    return slips


def _read_clues(traces: Sequence[Trace]) -> tuple[dict[str, str], list[str]]:
    """Known words keep their meaning. A clue that has none takes the word most often shown for it."""
    if CLUE not in traces[0].table.columns:
        return {}, ["No clue column was found, so only the numbers were checked; --clues points at one."]
    seen: Counter[tuple[str, str]] = Counter()
    clues: dict[str, str] = {}
    for trace in traces:
        for word in {clue_word(trace.shown(CLUE, index)) for index in range(trace.turns)}:
            if meaning := clue_meant(word):
                clues[word] = meaning
        for index, bid in _bids(trace):
            shown = trace.shown(CLUE, index)
            if shown not in (None, "") and not isinstance(shown, CellError):
                seen[clue_word(shown), bisection.clue_for(bid, trace.target)] += 1
    learnt = []
    for (word, clue), _ in seen.most_common():
        if word not in clues and clue not in clues.values():
            clues[word] = clue
            learnt.append(f'"{word}" as {clue}')
    return clues, [f"Read {', '.join(learnt)}, from how the table uses them."] if learnt else []
