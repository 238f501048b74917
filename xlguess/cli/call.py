"""xlguess call: print what a cell function gives."""

from __future__ import annotations

from xlguess.functions import lookup


def run(arguments: list[str]) -> int:
    print(lookup(arguments[0])(*arguments[1:]))
    return 0
