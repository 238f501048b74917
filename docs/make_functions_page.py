"""Write docs/functions.md from the function definitions: `python docs/make_functions_page.py`."""

from __future__ import annotations

import contextlib
import io
from pathlib import Path
from textwrap import fill

from xlguess.cli import call
from xlguess.functions import FUNCTIONS, CellFunction
from xlguess.functions.definitions import MANY_COSTS, MAX_DIGITS, MAX_DIGITS_OF_MANY_COSTS

PAGE = Path(__file__).with_name("functions.md")

INTRODUCTION = """\
<!-- Written by docs/make_functions_page.py. Change that script or the definitions, then run it. -->
# Cell functions

Each function works in a cell (`=GUESS_COST(10)`), in a shell (`xlguess call GUESS_COST 10`) and in Python
(`xlguess.guess_cost(10)`). [solver.md](solver.md) explains the methods.
"""

RULES = f"""\
## Arguments

| argument | takes | refuses |
|---|---|---|
| a whole number | 10, 10.0, "10", and 9.999999999999998, which a cell shows as 10 | 10.5 |
| a number | the decimal as typed, so 0.1 is exactly 1/10; in Python also a `Fraction` | |
| a word | any letter case | |
| a range | a row, a column or one value; blanks at its end are ignored | a block; a blank before a value |
| in [brackets] | a blank, which means the default | |

Other text, a date, a boolean and a blank are refused. A host that hands one of these over as a number
(a date as its serial number, TRUE as 1, an empty cell as 0) leaves the function no way to tell.

## Errors and limits

| cause | in a cell | in Python | `xlguess call` |
|---|---|---|---|
| a value of the wrong sort | `#VALUE!` | `xlguess.errors.WrongType` | a message, exit status 2 |
| a value out of range | `#NUM!` | `xlguess.errors.OutOfRange` | a message, exit status 2 |

Both are subclasses of `xlguess.XlguessError`, which is a `ValueError`. Each argument's limits stand beside it
below, and are checked before any work starts. Three more limits depend on the values:

- GUESS_REACH refuses a budget that would reach past the largest n of GUESS_COST.
- GUESS_COST_CUSTOM refuses a result of more than 15 digits before the point, which a cell cannot show.
- Costs and weights are added exactly, as whole numbers of at most {MAX_DIGITS} digits.
  That covers any numbers up to 10^15 that a cell can hold, but not 1E+300 beside 1E-300.
  With more than {MANY_COSTS:,} costs the limit is {MAX_DIGITS_OF_MANY_COSTS} digits.

## Results

In Python a value is an `int` or an exact `Fraction`, a series is a list, and a table is a list of rows with
`None` for an empty cell. No table has a header row. Only unrounded bids of GUESS_BISECT are floats.
A cell gets the nearest float. GUESS_PATH saves money, not guesses, so on a huge range it can have hundreds of
rows.

`xlguess.adversary_equilibrium(n)` gives the play behind GUESS_EV_ADVERSARY: the mean guesses, the host's
chance of each secret, and the guesser's chance of each plan. A plan lists the turn on which it finds each
secret.

```pycon
>>> import xlguess
>>> xlguess.guess_ev(100)
Fraction(1, 5)
>>> game = xlguess.adversary_equilibrium(3)
>>> game.guesses, game.host
(Fraction(9, 5), [Fraction(2, 5), Fraction(1, 5), Fraction(2, 5)])
>>> sorted(game.guesser.items())
[((1, 3, 2), Fraction(1, 5)), ((2, 1, 2), Fraction(3, 5)), ((2, 3, 1), Fraction(1, 5))]
>>> game.verify()  # raises an error if either side could do better

```

## In a shell

Give arguments in order or as `name=value`. Type a range as `3,1,4`, or as `3 1 4` with any other argument by
name, or give `-` to read it from standard input. A comma always separates values, so write 1500, not 1,500.
Numbers print with a cell's 15 digits; `--exact` prints the fraction. A table that is piped or redirected has
tabs between its columns. `xlguess call FUNCTION --help` describes one function.
"""

SHELL_EXAMPLES = ["GUESS_EV_WEIGHTED 3 1 4 prize=10", "GUESS_EV_ADVERSARY 10 --exact"]


def page() -> str:
    links = (f"| [{each.name}](#{each.name.lower()}) | {each.summary} |" for each in FUNCTIONS.values())
    index = "\n".join(["| function | gives |", "|---|---|", *links, ""])
    return "\n".join(
        [INTRODUCTION, index, RULES, _console(*SHELL_EXAMPLES), *map(_section, FUNCTIONS.values())]
    )


def _section(function: CellFunction) -> str:
    lines = [f"## {function.name}", "", f"`{function.signature}`", "", fill(function.help, 110), ""]
    lines += ["| argument | meaning | takes | default |", "|---|---|---|---|"]
    for each in function.arguments:
        lines.append(
            f"| {each.name} | {each.help} | {each.kind.expects} | {each.default if each.optional else ''} |"
        )
    return "\n".join([*lines, "", _console(call.example_of(function))])


def _console(*examples: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for example in examples:
            print(f"$ xlguess call {example}")
            call.run(example.split())
    return f"```console\n{printed.getvalue()}```\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
