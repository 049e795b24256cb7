"""Text that stays text when a spreadsheet opens it."""

import re

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@\uff0b\uff0d\uff1d\uff20]")
_LATER_FORMULA = re.compile(r"""([;\t\r\n])(?=[\s"]*[-=+@])""")


def as_text(cell: str) -> str:
    """The cell, with an apostrophe before whatever a spreadsheet would run as a formula.

    That includes what follows a semicolon, tab or line break, where some locales split cells.
    """
    cell = _LATER_FORMULA.sub(r"\1'", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell
