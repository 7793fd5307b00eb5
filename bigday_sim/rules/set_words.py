"""The word that follows `--set`. It has no double quotes inside, so that every shell passes it on unchanged."""

from collections.abc import Mapping
from typing import Any

from bigday_sim.base.shell import with_codes, without_codes
from bigday_sim.rules.toml_text import inline, parse_value


def set_word(key: str, value: Any) -> str:
    return f"{with_codes(key)}={inline(value, _in_single_quotes)}"


def set_flags(changes: Mapping[str, Any]) -> list[str]:
    return [word for key, value in changes.items() for word in ("--set", set_word(key, value))]


def read_set_value(text: str) -> Any:
    return _decoded(parse_value(text))


def _in_single_quotes(text: str) -> str:
    return "'" + with_codes(text).replace("'", r"\u0027") + "'"


def _decoded(value: Any) -> Any:
    if isinstance(value, dict):
        return {without_codes(key): _decoded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_decoded(each) for each in value]
    return without_codes(value) if isinstance(value, str) else value
