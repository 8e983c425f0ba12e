"""A table of drawings' names and their prompts, as an editor or a spreadsheet saves it."""

import csv
import io
import re

from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_PROMPT_LENGTH
from groupsketch.importers.folders import match_key

# A first cell that is one word or is quoted, or a second cell that is quoted.
_SEPARATED = re.compile(r'''(?:"[^"]*"|[^\s,;]+)([,;])|[^,;"]+([,;])"''')


def read_captions(text: str, name: str) -> dict[str, str]:
    """Each row's second cell, by the `match_key` of its first. Further cells are ignored.

    Tabs, commas or semicolons part the cells. With none of them, the first word is the name.
    """
    if "\t" in text:
        rows = _rows(text, "\t", name)
    elif found := _SEPARATED.match(text.lstrip()):
        rows = _rows(text, found[1] or found[2], name)
    elif name.lower().endswith(".csv"):
        rows = _rows(text, ",", name)
    else:
        rows = [[line] for line in text.splitlines()]
    rows = [row[0].split(None, 1) if len(row) == 1 else row for row in rows]
    return {
        match_key(row[0].strip()): " ".join(row[1].split())[:MAX_PROMPT_LENGTH]
        for row in reversed(rows)
        if len(row) > 1 and row[1].strip()
    }


def _rows(text: str, delimiter: str, name: str) -> list[list[str]]:
    """Quotes that a spreadsheet would not have written are part of the words."""
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        lines = io.StringIO(text, newline="")
        try:
            return list(csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True))
        except csv.Error:
            continue
    raise InputError(f"{name} is not a table of names and prompts: one of its lines is too long.")
