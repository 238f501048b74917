"""Calls that every host must answer alike. A range is a list of rows; None is an argument left out."""

from xlguess.functions import FUNCTIONS


def in_cells(result):
    """Python's result as rows of cells."""
    rows = result if isinstance(result, list) else [result]
    rows = [row if isinstance(row, list) else [row] for row in rows]
    return [
        ["" if each is None else each if isinstance(each, str) else float(each) for each in row]
        for row in rows
    ]


def _example(function):
    arguments = [
        [[each] for each in value] if isinstance(value, list) else value for value in function.example
    ]
    return function.name, arguments, in_cells(function(*function.example))


def _as_python(name, *arguments):
    return name, list(arguments), in_cells(FUNCTIONS[name](*arguments))


CASES = [
    *map(_example, FUNCTIONS.values()),
    ("GUESS_COST", [10], [[16]]),
    ("GUESS_COST", ["10"], [[16]]),
    ("GUESS_COST", [[[10]]], [[16]]),
    ("GUESS_COST", [9.999999999999998], [[16]]),
    ("GUESS_COST", [1006, 1001], [[2008]]),
    ("GUESS_EV", [100], [[0.2]]),
    ("GUESS_COST_SERIES", [3], [[0], [1], [2]]),
    ("GUESS_COST_SERIES", [1], [[0]]),
    ("GUESS_BISECT", [512], [[0, 512, "Stop", 1024]]),
    ("GUESS_COST_CUSTOM", [[[1, 2, 3, "", ""]]], [[2]]),
    ("GUESS_COST_CUSTOM", [[[0.1], [0.2], [0.3]]], [[0.2]]),
    ("GUESS_COST_CUSTOM", [7], [[0]]),
    _as_python("GUESS_COST", 10**13),
    _as_python("GUESS_BISECT", 407, None, 1000, "UP"),
    _as_python("GUESS_SIMULATE", 100, 500, 7, 10, 0.5),
    ("GUESS_COST", [10.5], [["#VALUE!"]]),
    ("GUESS_COST", ["ten"], [["#VALUE!"]]),
    ("GUESS_COST", [[[10], [20]]], [["#VALUE!"]]),
    ("GUESS_COST", [0], [["#NUM!"]]),
    ("GUESS_COST", [10, 11], [["#NUM!"]]),
    ("GUESS_COST", [10**13 + 1], [["#NUM!"]]),
    ("GUESS_BISECT", [2000], [["#NUM!"]]),
    ("GUESS_BISECT", [407, 0, 1024, "sideways"], [["#VALUE!"]]),
    ("GUESS_COST_SERIES", [0], [["#NUM!"]]),
    ("GUESS_COST_CUSTOM", [[[1, "", 3]]], [["#VALUE!"]]),
    ("GUESS_COST_CUSTOM", [[[1, 2], [3, 4]]], [["#VALUE!"]]),
    ("GUESS_COST_CUSTOM", [[[1, -2]]], [["#NUM!"]]),
]
IDS = [f"{name}{arguments}" for name, arguments, _ in CASES]
CALLS = [[name, arguments] for name, arguments, _ in CASES]
ANSWERS = [expected for _, _, expected in CASES]


def is_error(expected):
    return str(expected[0][0]).startswith("#")


def as_rows(result):
    """A host's result, which may be a lone value or a lone row, as rows."""
    if not isinstance(result, (list, tuple)):
        return [[result]]
    return [list(row) for row in result] if isinstance(result[0], (list, tuple)) else [list(result)]
