"""Commands that can be pasted into a shell."""

import re
import shlex
import sys
from collections.abc import Iterable

BARE = re.compile(r"[\w@+=:,./-]+")
READ_DIFFERENTLY = re.compile(r'[$`\\!%\n]|".*[&|<>^]')
"""What sh and cmd.exe do not treat alike inside double quotes."""


def command_line(words: Iterable[object]) -> str:
    """It suits both sh and cmd.exe where it can, and otherwise this system's shell."""
    return " ".join(_quoted(str(word)) for word in words)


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
