"""What a column's heading says that it holds. Its cells may yet show otherwise."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

from bigday_sim.present.document import ORDINALS
from bigday_sim.rules.spreadsheets.cells import DATE, DateCell, as_text, is_empty, number_in
from bigday_sim.rules.spreadsheets.headers import plain_heading


class Role(Enum):
    SCORE = auto()
    PART = auto()
    """Some of a score, such as a bonus."""
    PLAYER = auto()
    SEAT = auto()
    POSITION = auto()
    """A seat or a finishing place: only the scores can tell."""
    PLACE = auto()
    STARTER = auto()
    GAME = auto()
    OCCASION = auto()
    """A date, a session or a table, which may hold several games."""
    TITLE = auto()
    ROUNDS = auto()
    UNFINISHED = auto()
    PLAYER_COUNT = auto()
    OTHER = auto()
    UNKNOWN = auto()
    """In a row for each game, this is most often a person's name."""


SCORE_WORDS = r"scores?|points?|pts|vps?|totals?|final|result|punkte|puntos|punti"
PLAYER_WORDS = r"p|pl|player|spieler|joueur|jugador"
GAME_WORDS = r"game|play|match|playtest|test|spiel|partie|partida"
NUMBER_WORDS = r"id|no|nr|num|number|#"
PATTERNS = {
    Role.PLAYER_COUNT: rf"^((({NUMBER_WORDS}|n) )?(of )?players|players? count)$",
    Role.STARTER: r"^(start(ing)? player|starter|started|(who )?(went|goes) first|who (started|starts))$",
    Role.ROUNDS: rf"^((({NUMBER_WORDS}|n|total|last|final|end|game|length) )?(of )?rounds?( played| #| no)?|rnds?)$",
    Role.UNFINISHED: r"^(incomplete|unfinished|abandoned)$",
    Role.OTHER: r"\b(mins|minutes?|hours?|hrs|secs|seconds|time|playtime|duration|dur|length|dauer|turns|moves|notes?"
    r"|comments?|remarks?|margin|spread|gap|diff|difference|range|average|avg|mean|median|sum|running|cumulative"
    r"|winner|winning|wins?|won|best|worst|top|high|highest|low|lowest|version|ver|rev|rating|fun|age|year|month"
    r"|location|venue|colou?r|new|seed|elo|quantity|count|games|plays|played|unnamed|index|row)\b",
    Role.PART: r"\b(bonus|bonuses|penalty|penalties|subtotal|base|handicap|tie ?break(er)?)\b",
    Role.SCORE: rf"\b({SCORE_WORDS})\b",
    Role.SEAT: r"\b(seat|seating|(start|starting|turn|play|player) ?order|(start|starting|turn) ?(position|pos))\b",
    Role.PLACE: r"\b(rank|ranking|place|placing|placement|finish|finished|finishing|standing|end order|platz)\b",
    Role.POSITION: r"\b(position|pos|order|turn)\b",
    Role.TITLE: r"^(title|(board )?game (name|title)|board ?game)$",
    Role.PLAYER: rf"\b({PLAYER_WORDS}|name|username|who|person|tester|playtester|user)\b",
    Role.OCCASION: r"\b(date|day|when|timestamp|session|night|evening|week|event|table|group|datum|fecha)\b",
    Role.GAME: rf"\b({GAME_WORDS})\b|^({NUMBER_WORDS})$",
}
"""The first that fits a heading gives its role."""
ROLES = {role: re.compile(pattern) for role, pattern in PATTERNS.items()}
SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight")
LEADS_A_NUMBER = re.compile(rf"\b({PLAYER_WORDS}|seat|score) (?:# )?(?P<number>\d|{'|'.join(SPELLED)})\b")
ENDS_IN_A_NUMBER = re.compile(r"(.*?) ?(?:# )?\b(?P<number>\d{1,4})")
ORDINAL = re.compile(rf"\b(?:(?P<digit>\d) (?:st|nd|rd|th)|(?P<word>{'|'.join(ORDINALS)}))\b(?! name$)")
FINAL = re.compile(rf"(({SCORE_WORDS}|{PLAYER_WORDS}|victory|grand|end|game|net|overall|seat|place|s) ?)+")


class Heading(NamedTuple):
    role: Role
    words: str
    """In lower case, without punctuation or `number`."""
    number: int | None = None
    """As in `P2`, `Score 2`, `2nd` and `Game 2`."""
    is_ordinal: bool = False

    @property
    def is_final_score(self) -> bool:
        """`Total score` is, while `Chapel points` and `Ann's score` are only of something or of someone."""
        return self.role is Role.SCORE and bool(FINAL.fullmatch(self.words))

    @property
    def says_total(self) -> bool:
        return bool({"total", "final"} & set(self.words.split()))


@lru_cache(maxsize=4096)
def words_of(text: str) -> str:
    """`playerScore2 (pts)` is `player score 2`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", text))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", plain_heading(parted)))


@lru_cache(maxsize=4096)
def heading_of(text: str) -> Heading:
    words = words_of(text)
    if found := LEADS_A_NUMBER.search(words):
        number = SPELLED.index(found["number"]) + 1 if found["number"] in SPELLED else int(found["number"])
        words = LEADS_A_NUMBER.sub(r"\1", words, count=1)
        return Heading(_role(words), words, number)
    if found := ORDINAL.search(words):
        number = ORDINALS.index(found["word"]) + 1 if found["word"] else int(found["digit"])
        words = " ".join(ORDINAL.sub("", words, count=1).split())
        return Heading(_role(words), words, number, is_ordinal=True)
    if found := re.fullmatch(r"g (\d+)", words):
        return Heading(Role.GAME, "game", int(found[1]))
    if len(words) == 1 and words.isalpha():  # It is someone's initial.
        return Heading(Role.UNKNOWN, words)
    if (found := ENDS_IN_A_NUMBER.fullmatch(words)) and (not found[1] or _role(found[1]) is not Role.UNKNOWN):
        if _role(found[1]) is Role.ROUNDS:  # It holds the points of that round.
            return Heading(Role.PART, words)
        return Heading(_role(found[1]), found[1], int(found["number"]), is_ordinal=not found[1])
    return Heading(_role(words), words)


def _role(words: str) -> Role:
    if re.search(r"\bdate\b", words):
        return Role.OCCASION
    return next((role for role, pattern in ROLES.items() if pattern.search(words)), Role.UNKNOWN)


def is_date(cell: str) -> bool:
    return isinstance(cell, DateCell) or bool(DATE.fullmatch(cell) or re.fullmatch(r"\d\d?/\d\d?", cell))


def like_a_header(row: Sequence[Any]) -> int:
    """A header has no numbers, unless they count its columns. Headings that are known count double."""
    cells = [as_text(cell) for cell in row if not is_empty(cell)]
    numbers = [number for cell in cells if (number := number_in(cell)) is not None]
    counts_columns = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
    if len(cells) < 2 or (numbers and not counts_columns):
        return 0
    known = sum(heading_of(cell).role is not Role.UNKNOWN for cell in cells if len(cell) < 30)
    if numbers:  # A game's row may count up too, so these must not outweigh a header of words.
        return 1 + known
    return len(cells) + known
