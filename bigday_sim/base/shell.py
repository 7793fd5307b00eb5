"""Commands that can be pasted into a shell."""

import re
import shlex
import sys
from collections.abc import Iterable

BARE = re.compile(r"[\w+=:./-][\w@+=:./-]*")
READ_DIFFERENTLY = re.compile(r'[$`!%\n]|\\(?!u[0-9a-f]{4})|".*[&|<>^]')
"""What the shells do not treat alike inside double quotes."""
NEEDS_A_CODE = re.compile(r"""["“”„$`!%\\\x00-\x1f\x7f]""")
CODE = re.compile(r"\\u([0-9a-f]{4})")


def command_line(words: Iterable[object]) -> str:
    """It suits sh, cmd.exe and PowerShell where it can, and otherwise this system's shell."""
    return " ".join(_quoted(str(word)) for word in words)


def with_codes(text: str) -> str:
    """No way of quoting `$` or `"` works in every shell, so such a character is written as its code."""
    return NEEDS_A_CODE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def without_codes(text: str) -> str:
    return CODE.sub(lambda found: chr(int(found[1], 16)), text)


def _quoted(word: str) -> str:
    if BARE.fullmatch(word):
        return word
    if not READ_DIFFERENTLY.search(word):
        return '"' + word.replace('"', r"\"") + '"'
    return _for_cmd(word) if sys.platform == "win32" else shlex.quote(word)


def _for_cmd(word: str) -> str:
    """cmd.exe expands %NAME% even inside quotes. Windows halves the backslashes before a quote."""
    pieces = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", piece).replace('"', '""') for piece in word.split("%"))
    return "^%".join(piece and f'"{piece}"' for piece in pieces)
