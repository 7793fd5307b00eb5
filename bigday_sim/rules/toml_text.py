"""TOML as people really write it."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import tomli
import tomlkit
from tomlkit import TOMLDocument

from bigday_sim.base.errors import InputError
from bigday_sim.rules.table_sizes import is_by_size, shortened

BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
TYPOGRAPHY = {"\xa0": " ", "−": "-", "–": "-"}
TOKEN = re.compile(
    r"""
      (?P<comment> \#[^\n]* )
    | (?P<kept> "{3}(?:\\.|[^\\])*?"{3,5} | '{3}.*?'{3,5} | "(?:\\.|[^"\\\n])*" | '[^'\n]*' )
    | [“”„"] (?P<double> [^“”"\n]* ) [“”"]
    | [‘’] (?P<single> [^‘’\n]* ) [‘’]
    | (?P<key> \b[a-z]+(?:[ ][a-z]+){1,3} ) (?= [ ]*[=\]] )
    | \b(?P<truth> true|false )\b
    | (?P<mark> [\xa0−–] )
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Toml(NamedTuple):
    text: str
    """Valid TOML, which `tomlkit` can edit without losing its comments."""
    values: dict[str, Any]


def read_toml(text: str, source: str) -> Toml:
    """Text that is not valid is tried again without curly quotes, spaces in keys, and the capitals of `TRUE`."""
    with suppress(ValueError, RecursionError):
        return Toml(text, tomli.loads(text))
    repaired = TOKEN.sub(_repaired, text)
    try:
        return Toml(repaired, tomli.loads(repaired))
    except (ValueError, RecursionError) as error:
        line = text.split("\n")[error.lineno - 1].strip() if isinstance(error, tomli.TOMLDecodeError) else ""
        shown = f": {line[:80]!r}" if line else ""
        if source.casefold().endswith(".csv"):
            hint = "Give a spreadsheet of cards with --cards."
        else:
            hint = (
                "Look there and just above for text or a $ outside quotes, or a missing comma, bracket, `=` or "
                "[[heading]]."
            )
        raise InputError(f"{source} is not valid TOML ({str(error)[:100]}){shown}. {hint}") from None


def parse_toml(text: str, source: str) -> TOMLDocument:
    """To change a file and keep its comments. It is far slower than `read_toml`."""
    return tomlkit.parse(read_toml(text, source).text)


def without_comment(text: str) -> str:
    """A `#` inside quotes starts no comment."""
    return TOKEN.sub(lambda found: "" if found.lastgroup == "comment" else found[0], text)


def _repaired(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "double" | "single":
            return f'"{found[found.lastgroup]}"'
        case "key":
            return found[0].replace(" ", "_")
        case "truth":
            return found[0].lower()
        case "mark":
            return TYPOGRAPHY[found[0]]
    return found[0]


def parse_value(text: str) -> Any:
    """A value from the command line: TOML where it is that, and otherwise plain text."""
    try:
        return read_toml(f"value = {text}", "").values["value"]
    except InputError:
        listed = re.fullmatch(r"\s*\[(.*)\]\s*", text)
        return [part.strip() for part in _split_outside_brackets(listed[1])] if listed else text.strip()


def _split_outside_brackets(text: str) -> list[str]:
    """At commas, but not those of a formula such as `min(cake, dj)`."""
    parts: list[list[str]] = []
    depth = 0
    for piece in text.split(","):
        if depth <= 0:
            parts.append([])
        parts[-1].append(piece)
        depth = max(depth + piece.count("(") - piece.count(")"), 0)
    return [",".join(pieces) for pieces in parts]


def _in_double_quotes(text: str) -> str:
    return tomlkit.item(text).as_string()


def inline(value: Any, quoted: Callable[[str], str] = _in_double_quotes) -> str:
    """A value as TOML on one line."""
    if isinstance(value, dict):
        entries = [
            f"{key if BARE_KEY.fullmatch(key) else quoted(key)} = {inline(each, quoted)}"
            for key, each in value.items()
            if each is not None
        ]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(each, quoted) for each in value) + "]"
    return quoted(value) if isinstance(value, str) else tomlkit.item(value).as_string()


def for_document(value: Any) -> Any:
    """A value to put into a TOML document. A table by size stays on the line of its key."""
    if is_by_size(value):
        return tomlkit.value(f"{{ {inline(shortened(value))[1:-1]} }}")
    if isinstance(value, dict):
        return {key: for_document(each) for key, each in value.items() if each is not None}
    return [for_document(each) for each in value] if isinstance(value, list) else value
