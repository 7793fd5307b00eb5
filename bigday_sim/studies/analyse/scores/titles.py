"""A log of plays may hold other games than the one that is analysed."""

import re
from collections import Counter

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.present.document import listed
from bigday_sim.studies.analyse.scores.headings import Role, words_of
from bigday_sim.studies.analyse.scores.hints import Ambiguity, Choice
from bigday_sim.studies.analyse.scores.reading import MOST_NAMED, counted, named
from bigday_sim.studies.analyse.scores.table import MOST_PLAYERS, Column, Table


def title_key(title: str) -> str:
    return re.sub(r"^the |\band\b| ", "", words_of(title))


def keep_one_title(table: Table, ours: str) -> None:
    column = next((each for each in table.columns if _holds_titles(table, each, ours)), None)
    if column is None:
        if table.hints.title:
            raise InputError(f"{table.source} has no column of titles; head it `Title`, or leave out --read-as title.")
        return
    column.take_for(Role.TITLE)
    spellings = {title_key(text): text for text in reversed(table.texts(column))}
    titles = [spellings[key] for key, _ in Counter(map(title_key, table.texts(column))).most_common()]
    wanted = title_key(table.hints.title or ours)
    if table.hints.title and wanted not in spellings:
        raise InputError(f"{table.source} has no title {table.hints.title!r}; {suggest(table.hints.title, titles)}")
    if len(titles) == 1:
        if wanted not in spellings:
            table.notices.append(f"The file calls the game {titles[0]}.")
        return
    if not table.hints.title and [key for key in spellings if wanted in key] != [wanted]:
        raise Ambiguity(
            f"{table.source} has games of several titles under {column}: {listed(titles[:MOST_NAMED])}.",
            [Choice(f"your game is {title}", "title", title) for title in titles[:MOST_NAMED]],
            "If they are all one game, give them one title.",
        )
    kept, current = [], title_key(table.texts(column)[0])
    for row in table.rows:
        current = title_key(row.text(column)) or current  # A title need only be in the first of its rows.
        if current == wanted:
            kept.append(row)
    others = [title for title in titles if title != spellings[wanted]]
    table.notices.append(
        f"Read only {spellings[wanted]}, and left out {counted(len(table.rows) - len(kept), table.noun)} with the "
        f"{named('title', others)}."
    )
    table.rows = kept


def _holds_titles(table: Table, column: Column, ours: str) -> bool:
    """A column headed `Game` may hold titles, or the numbers of games."""
    if column.role not in (Role.TITLE, Role.GAME, Role.PLAYER, Role.UNKNOWN) or table.has_numbers(column):
        return False
    counts = Counter(table.texts(column))
    if not counts or column.role is Role.TITLE:
        return bool(counts)
    if any(title_key(text) in (title_key(ours), title_key(table.hints.title or ours)) for text in counts):
        return True
    if column.role is not Role.GAME:
        return False
    dates = table.having(Role.OCCASION)
    outings = {(row.text(column), *map(row.text, dates)) for row in table.rows if all(map(row.text, [column, *dates]))}
    are_words = all(len(text) > 2 and not any(map(str.isdigit, text)) for text in counts)
    return max(counts.values()) > MOST_PLAYERS or (are_words and len(outings) > len(counts))
