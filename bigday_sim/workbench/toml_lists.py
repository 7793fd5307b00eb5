"""Adding to, removing from and reordering a list of tables in a TOML file, with every comment left where it belongs.

tomlkit keeps a comment that stands above a heading inside the table before it, so this works on the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypeAlias

import tomlkit
from tomlkit.items import AoT, Array

from bigday_sim.rules.model import key_name
from bigday_sim.rules.toml_text import TOKEN, for_document, inline

Entry: TypeAlias = int | dict[str, Any]
"""The place that an entry had in the list, or the values of a new one."""
HEADING = re.compile(r"^[ \t]*\[\[?[^\[\]\n]+\]\]?", re.MULTILINE)
COMMENTS_AT_THE_END = re.compile(r"(?:^[ \t]*#.*\n)*\Z", re.MULTILINE)
LOOSE_AT_THE_END = re.compile(r"(?:^[ \t]*\n(?:[ \t]*(?:#.*)?\n)*)?\Z", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    path: tuple[str, ...]
    above: str
    """The comments that touch its heading."""
    body: str
    """Its heading and its keys, with the comments among them."""
    after: str
    """From the first blank line after its keys. Such comments belong to no table."""


def child(table: Any, key: str) -> Any:
    """However its key is spelled. None if the table lacks it."""
    return next((value for written, value in table.items() if key_name(written) == key), None)


def find(document: Any, path: Sequence[str]) -> Any:
    for key in path:
        document = child(document, key) if document is not None else None
    return document


def rearranged(text: str, path: tuple[str, ...], entries: Sequence[Entry]) -> str:
    """The file with these entries as its list at `path`. Only a list at the top level may be absent or become empty."""
    text = text.rstrip("\n") + "\n"
    document = tomlkit.parse(text)
    old = find(document, path)
    if old is not None and list(entries) == list(range(len(old))):
        return text
    if isinstance(old, Array) and old:
        _rearrange_array(old, entries)
        return tomlkit.dumps(document)
    if isinstance(old, Array):
        text = without(text, path)
    text = _rearranged_blocks(text, path, entries)
    if entries:
        return text
    start, blocks = _blocks(text)
    return f"{start.rstrip()}\n{path[0]} = []\n\n{_joined(blocks)}".lstrip("\n")


def without(text: str, path: tuple[str, ...]) -> str:
    """The file without this key."""
    document = tomlkit.parse(text)
    if isinstance(find(document, path), AoT):
        return _rearranged_blocks(text, path, [])
    table = find(document, path[:-1]) or {}
    for written in [written for written in table if key_name(written) == path[-1]]:
        del table[written]
    return tomlkit.dumps(document)


def _rearrange_array(array: Array, entries: Sequence[Entry]) -> None:
    old, places = list(array), list[Entry](range(len(array)))
    for place in reversed(range(len(old))):
        if place not in entries:
            del array[place], places[place]
    for place, entry in enumerate(entries):
        if places[place : place + 1] == [entry]:
            continue
        if entry in places[place:]:
            former = places.index(entry, place)
            del array[former], places[former]
        array.insert(place, old[entry] if isinstance(entry, int) else tomlkit.value(f"{{ {inline(entry)[1:-1]} }}"))
        places.insert(place, entry)


def _rearranged_blocks(text: str, path: tuple[str, ...], entries: Sequence[Entry]) -> str:
    start, blocks = _blocks(text)
    old = [block for block in blocks if block.path == path]
    heading = HEADING.findall(old[0].body)[0].strip() if old else f"[[{'.'.join(path)}]]"
    lead = ""
    if old and list(entries[:1]) != [0] and not _names_its_entry(old[0]):  # The comment introduces the whole list.
        lead, old[0] = old[0].above, replace(old[0], above="")
    new = [
        replace(old[entry], after="\n")
        if isinstance(entry, int)
        else Block(path, "", f"{heading}\n{tomlkit.dumps(for_document(entry))}", "\n")
        for entry in entries
    ]
    if not old:
        before = (start + _joined(blocks)).rstrip("\n")
        return f"{before}\n\n{_joined(new)}".strip("\n") + "\n"

    # Loose comments and other tables stay in front of the entry that followed them, or of the next one that is kept.
    pieces, waiting, place = [start], "", 0
    in_front: dict[int, str] = {}
    for block in blocks:
        if block.path != path and not place:
            pieces.append(_joined([block]))
        elif block.path != path:
            waiting += _joined([block])
        else:
            if place in entries:
                in_front[place], waiting = waiting, ""
            if block.after.strip():
                waiting += block.after.lstrip("\n")
            place += 1
    pieces.append(f"{lead}\n" if lead else "")
    for entry, block in zip(entries, new, strict=True):
        pieces += [in_front[entry] if isinstance(entry, int) else "", _joined([block])]
    return "".join([*pieces, waiting]).rstrip("\n") + "\n"


def _names_its_entry(block: Block) -> bool:
    name = child(tomlkit.parse(block.body.partition("\n")[2]), "name")
    return bool(name and re.search(rf"(?i)(?<!\w){re.escape(str(name))}(?!\w)", block.above))


def _joined(blocks: Sequence[Block]) -> str:
    return "".join(block.above + block.body + block.after for block in blocks)


def _blocks(text: str) -> tuple[str, list[Block]]:
    """What stands before the first table, and then each table."""
    bare = TOKEN.sub(lambda found: "x" * len(found[0]) if found.lastgroup in ("comment", "kept") else found[0], text)
    headings = [
        found
        for found in HEADING.finditer(bare)
        if bare.count("[", 0, found.start()) == bare.count("]", 0, found.start())
    ]
    starts = [_start_of(COMMENTS_AT_THE_END, text[: heading.start()]) for heading in headings]
    blocks = []
    for heading, (start, end) in zip(headings, pairwise([*starts, len(text)]), strict=True):
        own = text[heading.start() : end]
        cut = _start_of(LOOSE_AT_THE_END, own)
        path = tuple(key_name(part.strip("[] \t\"'")) for part in text[heading.start() : heading.end()].split("."))
        blocks.append(Block(path, text[start : heading.start()], own[:cut], own[cut:]))
    return text[: starts[0]] if starts else text, blocks


def _start_of(ending: re.Pattern[str], text: str) -> int:
    return next(ending.finditer(text)).start()
