"""TOML as people really write it."""

import re
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.exceptions import TOMLKitError

from bigday_sim.base.errors import InputError
from bigday_sim.rules.table_sizes import is_by_size, shortened

TYPOGRAPHY = {"\xa0": " ", "−": "-", "–": "-"}
HINTS = (
    "Look there and just above for text or a $ outside quotes, or a missing comma, bracket, `=` or [[heading]].",
    "Give a spreadsheet of cards with --cards.",
)
TOKEN = re.compile(
    r"""
      (?P<kept> \#[^\n]* | "(?:\\.|[^"\\\n])*" | '[^'\n]*' )
    | [“”„"] (?P<double> [^“”"\n]* ) [“”"]
    | [‘’] (?P<single> [^‘’\n]* ) [‘’]
    | (?P<key> \b[a-z]+(?:[ ][a-z]+){1,3} ) (?= [ ]*[=\]] )
    | \b(?P<truth> true|false )\b
    | (?P<mark> [\xa0−–] )
    """,
    re.VERBOSE | re.IGNORECASE,
)
MOST_MARKS, MOST_DOTS = 20_000, 400
"""Far more than any rules file has. tomlkit's time grows steeply with the number of dotted keys, and their depth."""
DEEP_KEY = re.compile(r"(?:\.[^.=,\n\]]*+){4}[=\]]")


def parse_toml(text: str, source: str) -> TOMLDocument:
    """Text that is not valid is tried again without what word processors and hands put in it."""
    bare = TOKEN.sub("", text)
    if DEEP_KEY.search(bare):
        raise InputError(f"{source} has a key of more than four parts, which no rules have; correct it.")
    if bare.count(".") > MOST_DOTS or sum(map(bare.count, "=,[")) > MOST_MARKS:
        raise InputError(
            f"{source} has far more keys and values than a rules file can; check that it is the right file."
        )
    with suppress(TOMLKitError, ValueError, RecursionError):
        return tomlkit.parse(text)
    try:
        return tomlkit.parse(TOKEN.sub(_repaired, text))
    except (TOMLKitError, ValueError, RecursionError) as error:
        number = getattr(error, "line", 0)
        line = text.split("\n")[number - 1 : number]
        shown = f": {line[0].strip()[:80]!r}" if line and line[0].strip() else ""
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else str(error).rstrip(".")
        raise InputError(
            f"{source} is not valid TOML ({reason}){shown}. {HINTS[source.casefold().endswith('.csv')]}"
        ) from None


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
        return parse_toml(f"value = {text}", "").unwrap()["value"]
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


def inline(value: Any) -> str:
    """A value as TOML on one line."""
    if isinstance(value, dict):
        entries = [
            f"{tomlkit.key(key).as_string()} = {inline(each)}" for key, each in value.items() if each is not None
        ]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return tomlkit.item(value).as_string()


def for_document(value: Any) -> Any:
    """A value to put into a TOML document. A table by size stays on the line of its key."""
    if is_by_size(value):
        return tomlkit.value(f"{{ {inline(shortened(value))[1:-1]} }}")
    if isinstance(value, dict):
        return {key: for_document(each) for key, each in value.items() if each is not None}
    return [for_document(each) for each in value] if isinstance(value, list) else value
