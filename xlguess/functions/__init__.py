"""Each cell function, defined once. Standard library only, Python 3.8."""

from xlguess.functions import definitions as definitions  # importing it fills FUNCTIONS
from xlguess.functions.registry import FUNCTIONS, Argument, CellFunction, lookup

__all__ = ["FUNCTIONS", "Argument", "CellFunction", "lookup"]
