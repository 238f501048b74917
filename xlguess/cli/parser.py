"""An argument parser whose complaints are one message, like every other error."""

from __future__ import annotations

import argparse
import re
from typing import Any, NoReturn

from xlguess.cli import COMMANDS
from xlguess.errors import XlguessError, unknown


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"xlguess {command}",
            description=COMMANDS[command],
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # an abbreviation would stop working when a flag is added
        )

    def error(self, message: str) -> NoReturn:
        if mistyped := re.match(r"unrecognized arguments:.*? (--?[a-zA-Z][\w-]*)", message):
            raise unknown("option", mistyped[1], self._option_string_actions)
        raise XlguessError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            raise unknown(action.dest, str(value), map(str, action.choices))
