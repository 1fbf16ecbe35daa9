"""The syntax that STEP and IFC share, from ISO 10303-21."""

import re
from pathlib import Path

from .. import _core

# A string ends before a comma, a parenthesis or a comment, since some writers do not double an
# apostrophe. There is one way to match any text, so a failure takes linear time.
AFTER_STRING = rb"\s*(?:[,)]|/\*)"
STRING = rb"'[^']*(?:(?:''|'(?!'|%s))[^']*)*'(?=%s)" % (AFTER_STRING, AFTER_STRING)
COMMENT = rb"/\*[^*]*(?:\*(?!/)[^*]*)*\*/"
TOKEN = re.compile(rb"%s|%s|#(\d+)\s*=|('|/\*)" % (STRING, COMMENT))


def read_exchange(path: Path) -> bytes:
    """The file as UTF-8. Refuses the faults for which a parser would skip or repeat geometry."""
    text = _core._read_text(path)
    numbers: set[int] = set()
    for token in TOKEN.finditer(text):
        number, opening = token.groups()
        if opening:
            line = text.count(b"\n", 0, token.start()) + 1
            what = "string" if opening == b"'" else "comment"
            raise ValueError(f"it is malformed or cut off: the {what} on line {line} does not end")
        if number:
            if int(number) in numbers:
                raise ValueError(f"it is malformed: #{int(number)} is defined twice")
            numbers.add(int(number))
    return text
