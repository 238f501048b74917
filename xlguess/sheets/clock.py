"""The Clock Game: bisection on whole numbers."""

from __future__ import annotations

from xlguess.functions.definitions import BOUND, MAX_UNROUNDED_BIDS, PRICE, ROUNDING
from xlguess.games import bisection
from xlguess.sheets import halving
from xlguess.sheets.expected import Says, near, table_values
from xlguess.sheets.guards import VALID
from xlguess.sheets.model import OUTSIDE_RANGE, Column, Input, Line, Rule, Sheet, Table, Values
from xlguess.sheets.sampling import targets

_AVERAGE = "({row.floor}+{row.ceiling})/2"

BIDS = Table(
    "turn",
    "The bids",
    "Turn",
    MAX_UNROUNDED_BIDS,
    starts=VALID,
    continues=halving.NOT_STOPPED,
    columns=[
        halving.floor_column("ROUND(floor,0)"),
        Column(
            "bid",
            "Bid",
            f'IF(calc_rounding="down",INT({_AVERAGE}),IF(calc_rounding="up",-INT(-{_AVERAGE}),{_AVERAGE}))',
            name="bids",
        ),
        halving.clue_column("{row.bid}-calc_shift", "calc_price"),
        halving.ceiling_column("ROUND(ceiling,0)"),
    ],
)


def expect(inputs: Values) -> Values:
    target = inputs["target"]
    turns = bisection.play(target, inputs["floor"], inputs["ceiling"], inputs["rounding"], BIDS.rows)
    won = turns[-1][2] == bisection.STOP
    return table_values(BIDS, turns) | {
        "calc_rounding": inputs["rounding"],
        "calc_shift": near(target * halving.SHIFT),
        "calc_price": near(target - target * halving.SHIFT, target),
        "guesses": len(turns) if won else None,
        "status": Says("Found", (target, len(turns))) if won else Says("Out of rows"),
    }


def samples(inputs: Values) -> list[Values]:
    return [{"target": target} for target in targets(inputs["floor"] + 1, inputs["ceiling"] - 1)]


def describe(settings: Values) -> Sheet:
    return Sheet(
        kind="clock",
        title="The Clock Game: find a price by halving",
        intro="Change the price in the yellow cell. Each bid is halfway between floor and ceiling, and each "
        "clue moves one of them.",
        inputs=[
            Input("target", "Price", PRICE, 407, "The whole number to find", out_of_range=OUTSIDE_RANGE),
            Input("floor", "Floor", BOUND, 0, "Below the price; never bid itself"),
            Input("ceiling", "Ceiling", BOUND, 1024, "Above the price; never bid itself"),
            Input("rounding", "Rounding", ROUNDING, "down", "Of each bid: down, up or none"),
        ],
        rules=[
            halving.FLOOR_BELOW_CEILING,
            Rule(
                "price_between_them",
                "AND(ROUND(floor-target,0)<0,ROUND(target-ceiling,0)<0)",
                lambda inputs: inputs["floor"] < inputs["target"] < inputs["ceiling"],
                "Outside range: Price must be above Floor and below Ceiling. "
                "For 1 to 100, use floor 0 and ceiling 101.",
            ),
        ],
        results=[Line("guesses", "Bids needed", 'IF(COUNTIF(turn_clue,"Stop")>0,COUNT(bids),"")')],
        status='IF(guesses="","Out of rows: unrounded bids have become fractions and miss the price. '
        'Set Rounding to down or up.","Found "&ROUND(target,0)&" in "&'
        + halving.plural("guesses", "bid")
        + '&".")',
        blocks=[BIDS],
        workings=[
            Line("calc_rounding", "Rounding, in small letters", f'IF({VALID},LOWER(TRIM(rounding)),"")'),
            halving.shift_line("ROUND(target,0)", VALID),
            Line("calc_price", "The price less that shift", f'IF({VALID},ROUND(target,0)-calc_shift,"")'),
        ],
        chart=halving.bracket_chart("Turn", "Price"),
        expect=expect,
        samples=samples,
    )
