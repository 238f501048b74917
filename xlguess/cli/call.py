"""xlguess call: print what a cell function gives.

The words are read by hand, because importing argparse takes longer than most calls do.
"""

from __future__ import annotations

import sys

from xlguess.errors import OutOfRange, XlguessError, unknown
from xlguess.functions import FUNCTIONS, CellFunction, lookup
from xlguess.functions.kinds import CELL_DIGITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OPTIONS = ("--exact", "--help", "-h")
MAX_PIPED_CHARACTERS = 2_000_000  # a whole column of a sheet, blank lines and all

USAGE = """\
usage: xlguess call FUNCTION [VALUE ...] [NAME=VALUE ...] [--exact]

Print what a cell function gives. A series prints one value a line, and a table one row a line.

  xlguess call GUESS_COST 10
  xlguess call GUESS_EV 100 step=0.5
  xlguess call GUESS_COST_CUSTOM 3,1,4,1,5    a range; also 3 1 4 1 5, or - to read standard input
  xlguess call GUESS_EV --help                one function's arguments

  --exact    print a fraction as 1/5 instead of 0.2

functions:"""


def run(arguments: list[str]) -> int:
    options = [word for word in arguments if word.startswith("--") or word == "-h"]
    words = [word for word in arguments if word not in options]
    for option in options:
        if option not in (*OPTIONS, "--"):
            raise unknown("option", option, OPTIONS)
    if "--help" in options or "-h" in options:
        print(_help_on(lookup(words[0])) if words else _overview())
        return 0
    if not words:
        raise XlguessError("Name a function, as in: xlguess call GUESS_COST 10. See: xlguess call --help")
    function = lookup(words[0])
    values, named = _read_arguments(function, words[1:])
    print(_printed(function(*values, **named), function.shape, exact="--exact" in options))
    return 0


def _read_arguments(function: CellFunction, words: list[str]) -> tuple[list[object], dict[str, object]]:
    ranges = {argument.name for argument in function.arguments if argument.kind.takes_range}
    named: dict[str, object] = {}
    for name, _, value in (word.partition("=") for word in words if "=" in word):
        if (name := name.lower()) in named:
            raise XlguessError(f"{function.signature} was given {name} twice.")
        named[name] = _read_range(value) if name in ranges else value
    values = [word for word in words if "=" not in word]
    if not values or function.arguments[0].name not in ranges:
        return [*values], named
    end = 1
    while end < len(values) and values[end - 1].endswith((",", ";")):  # typed as 3, 1, 4
        end += 1
    cells = _read_range(" ".join(values[:end]))
    if len(cells) == 1 and values[0] != "-":  # typed as 3 1 4, so any other argument goes by name
        return [_read_range(";".join(values))], named
    return [cells, *values[end:]], named


def _read_range(text: str) -> list[str]:
    if text == "-":
        text = _read_piped()
    text = text.strip(" ").lstrip("[{").rstrip("]}")
    # One separator only, so that a decimal comma or a second column is an error and not more numbers.
    for separator in "\n;\t,":
        if separator in text:
            return text.split(separator)
    return text.split()


def _read_piped() -> str:
    try:
        text = sys.stdin.read(MAX_PIPED_CHARACTERS + 1)
    except UnicodeDecodeError as error:
        raise XlguessError(f"Standard input is not {error.encoding} text.") from None
    if len(text) > MAX_PIPED_CHARACTERS:
        raise OutOfRange(f"Standard input is past the limit of {MAX_PIPED_CHARACTERS:,} characters.")
    return text.lstrip("\ufeff").rstrip()


def _printed(result: Any, shape: str, exact: bool) -> str:
    if shape != "table":
        return "\n".join(_cell(value, exact) for value in (result if shape == "series" else [result]))
    rows = [[_cell(value, exact) for value in row] for row in result]
    if not sys.stdout.isatty():
        return "\n".join("\t".join(row) for row in rows)  # pastes into a sheet
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def _cell(value: Any, exact: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, (int, str)):
        return str(value)
    return str(value).removesuffix(".0") if exact else f"{float(value):.{CELL_DIGITS}g}"


def _overview() -> str:
    summaries = (f"  {each.signature}\n      {each.summary}" for each in FUNCTIONS.values())
    return "\n".join([USAGE, *summaries])


def _help_on(function: CellFunction) -> str:
    from textwrap import fill

    lines = [function.signature, "", fill(function.help, 100), ""]
    for argument in function.arguments:
        default = f" (default: {argument.default})" if argument.optional else ""
        lines.append(f"  {argument.name:10}{argument.help}: {argument.kind.expects}{default}")
    return "\n".join([*lines, "", f"example: xlguess call {example_of(function)}"])


def example_of(function: CellFunction) -> str:
    """The function's example, as the words that follow `xlguess call`."""
    words = (",".join(map(str, each)) if isinstance(each, list) else str(each) for each in function.example)
    return " ".join([function.name, *words])
