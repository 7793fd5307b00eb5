"""What a card can measure: the one table that formulas, their English, their limits and the bots all read."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bigday_sim.compiler.layout import Ints
from bigday_sim.games.big_day.scoring import whole_score
from bigday_sim.games.big_day.sheet import rerolls_in_hand
from bigday_sim.games.big_day.state import (
    BOXES,
    COLOURS,
    LAST_DIE,
    MOST_TOKENS,
    PLAIN_MEASURES,
    SERVICE_NAMES,
    SERVICES,
)
from bigday_sim.rules.formulas.parser import Language, parse
from bigday_sim.rules.formulas.tree import SCOPES

SIDE_GUESTS, PARTY_MEMBERS, UNSPENT, TOTAL_MONEY, GUESTS = 6, 8, 10, 11, 12
"""Bits of `Card.measures`, and places in a `Sheet`. After the services; the first two take a side added."""
RARE = ("services", "open_services", "guest_gap", "rerolls", "hearts")
COMPLETE_SERVICES, OPEN_SERVICES, GUEST_GAP, REROLLS, HEARTS = range(len(RARE))
"""Bits of `Card.rare_measures`."""

SEATING, JOINING, BANKING, TAKING, REROLLING, NUDGING, BUYING = 6, 8, 10, 11, 14, 15, 16
"""What a player can do, after buying each service. The first two take a side added, and TAKING a colour.
BUYING is buying any service, for a measure that does not care which."""
ANY_SERVICE, CHAPEL, PARTY, BANK = (1 << SERVICES) - 1, 3 << SEATING, 3 << JOINING, 1 << BANKING
ANY_USE = ANY_SERVICE | CHAPEL | PARTY | BANK
PURCHASE = 1 << BUYING
PIPS, COUNT, COMPLETION, PATTERN = "pips", "count", "completion", "pattern"
"""How a move changes a measure: by the die's pips, by one, only when something is completed, or by the exact number."""

Reader = Callable[[Any], Ints]
"""It is given a `Standpoint`."""


class Measure(NamedTuple):
    meaning: str
    noun: str
    source: str | Reader
    """A formula of other measures, or a function that reads it."""
    most: str | int
    """A number, or the name of one that `limits` works out from the rules."""
    actions: int = 0
    """A bit for each thing that a player can do to change it."""
    growth: str = COUNT


def _field(name: str, index: int | None = None) -> Reader:
    return lambda at: getattr(at.sheet, name) if index is None else getattr(at.sheet, name)[index]


def _for_each_service(term: str) -> str:
    return " + ".join(map(term.format, SERVICE_NAMES))


def _boxes_showing(number: int) -> Reader:
    boxes = [(service, box) for service in range(SERVICES) for box in range(BOXES + 1)]  # a bot may try a fourth die
    return lambda at: sum(at.sheet.written[service] >> 3 * box & 7 == number for service, box in boxes)


def _die_is(colour: int) -> Reader:
    return lambda at: at.colour == colour


_SERVICES = list(enumerate(SERVICE_NAMES))
_FACES = list(enumerate(("ones", "twos", "threes", "fours", "fives", "sixes"), 1))
MEASURES = {
    **{
        name: Measure(
            f"pips written in {name}, complete or not", f"pip(|s) in {name}", _field("paid", n), 6 * BOXES, 1 << n, PIPS
        )
        for n, name in _SERVICES
    },
    "pink_guests": Measure(
        "filled circles on the chapel's pink side", "pink guest(|s)", _field("guests", 0), "pink", 1 << SEATING, PIPS
    ),
    "blue_guests": Measure(
        "filled circles on the chapel's blue side", "blue guest(|s)", _field("guests", 1), "blue", 2 << SEATING, PIPS
    ),
    "bridesmaids": Measure(
        "filled circles of that row", "bridesmaid(|s)", _field("party", 0), "bridesmaids", 1 << JOINING
    ),
    "best_men": Measure("filled circles of that row", "best (man|men)", _field("party", 1), "best_men", 2 << JOINING),
    "money": Measure("unspent money", "unspent dollar(|s)", _field("money"), "money", ANY_USE, PIPS),
    "total_money": Measure("money ever gained", "dollar(|s) in all", _field("total_money"), "money", ANY_USE, PIPS),
    "guests": Measure(
        "filled circles in the main chapel, both sides", "guest(|s)", _field("all_guests"), "guests", CHAPEL, PIPS
    ),
    "services": Measure(
        "complete services",
        "complete service(|s)",
        _for_each_service(f"({{}}_boxes = {BOXES})"),
        SERVICES,
        ANY_SERVICE,
        COMPLETION,
    ),
    "open_services": Measure(
        "services with one or two boxes filled",
        "unfinished service(|s)",
        _for_each_service(f"(0 < {{}}_boxes < {BOXES})"),
        SERVICES,
        ANY_SERVICE,
    ),
    "guest_gap": Measure(
        "the difference between the chapel's two sides, never negative",
        "extra guest(|s) on one side",
        "abs(pink_guests - blue_guests)",
        "side",
        CHAPEL,
        PATTERN,
    ),
    "rerolls": Measure(
        "rerolls in hand",
        "reroll(|s) in hand",
        lambda at: rerolls_in_hand(at.sheet, at.rules),
        "rerolls",
        BANK | 1 << REROLLING,
        COMPLETION,
    ),
    "hearts": Measure("filled happiness hearts", "filled heart(|s)", _field("hearts"), "hearts", ANY_USE, COMPLETION),
    "round": Measure("the round, from 1", "the round", _field("round"), "rounds"),
    "score": Measure(
        "the score as it stands, with money_rounding, and then rounded down",
        "point(|s)",
        lambda at: whole_score(at.sheet, at.rules),
        "score",
        ANY_USE,
        PIPS,
    ),
    "spent": Measure(
        "total money less unspent money, so fines count",
        "dollar(|s) spent",
        "total_money - money",
        "money",
        PURCHASE,
        PIPS,
    ),
    "empty_hearts": Measure(
        "happiness hearts that are neither filled nor crossed out",
        "empty heart(|s)",
        _field("empty_hearts"),
        "hearts",
        ANY_USE,
    ),
    "crossed": Measure(
        "happiness hearts that are crossed out",
        "crossed-out heart(|s)",
        lambda at: at.rules.hearts - at.sheet.hearts - at.sheet.empty_hearts,
        "hearts",
    ),
    "chapel_rows": Measure(
        "complete rows of the main chapel",
        "complete chapel row(|s)",
        _field("chapel_rows"),
        "chapel_rows",
        CHAPEL,
        COMPLETION,
    ),
    "party_rows": Measure(
        "complete rows of the wedding party",
        "complete party row(|s)",
        lambda at: sum(at.sheet.party[side] == at.rules.party[side].circles for side in range(2)),
        2,
        PARTY,
        COMPLETION,
    ),
    "money_rows": Measure(
        "complete money rows", "complete money row(|s)", _field("money_rows"), "money_rows", BANK, COMPLETION
    ),
    "rows": Measure(
        "complete rows of all three kinds",
        "complete row(|s)",
        "chapel_rows + party_rows + money_rows",
        "rows",
        CHAPEL | PARTY | BANK,
        COMPLETION,
    ),
    "boxes": Measure(
        "filled boxes of all the services",
        "filled service box(|es)",
        _for_each_service("{}_boxes"),
        SERVICES * BOXES,
        PURCHASE,
    ),
    **{
        f"{name}_boxes": Measure(
            f"filled boxes of {name}", f"filled {name} box(|es)", _field("boxes", n), BOXES, 1 << n
        )
        for n, name in _SERVICES
    },
    **{
        name: Measure(
            f"service boxes that show a {n}",
            f"service box(|es) showing a {n}",
            _boxes_showing(n),
            SERVICES * BOXES,
            PURCHASE,
            PATTERN,
        )
        for n, name in _FACES
    },
    "longest_run": Measure(
        "the most consecutive numbers among the service boxes: 2, 3, 3, 4, 6 gives 3",
        "consecutive number(|s) among their service boxes",
        _field("longest_run"),
        6,
        PURCHASE,
        PATTERN,
    ),
    **{
        f"{name}_dice": Measure(
            f"{name} dice taken in the draft, used or not; never the last die",
            f"{name} (die|dice) taken",
            _field("dice_taken", n),
            "picks",
            1 << TAKING + n,
        )
        for n, name in enumerate(COLOURS)
    },
    "rerolls_used": Measure("rerolls spent", "reroll(|s) used", _field("rerolls_used"), "rerolls", 1 << REROLLING),
    "nudges": Measure("nudges in hand", "nudge(|s) in hand", _field("nudges"), "nudges", 1 << NUDGING),
    "cards_won": Measure("times rewarded by a card or an objective", "card(|s) won", _field("cards_won"), "cards"),
    "fines": Measure(
        "only in cash and points: what this card's fines take, shared among the rewarded players",
        "an equal share of the fines",
        _field("fines"),
        "fines",
    ),
}
PLAIN = tuple(MEASURES)[:PLAIN_MEASURES]
"""A sum of these needs no formula."""

_PINK_OR_BLUE_USE = PURCHASE | CHAPEL | PARTY
OF_THE_DIE = {
    "pips": Measure(
        "only in `after a die` and `always`: the die's number",
        "the die's number",
        lambda at: at.pips,
        6,
        _PINK_OR_BLUE_USE | BANK,
        PATTERN,
    ),
    **{
        f"is_{name}": Measure(
            f"only in `after a die` and `always`: whether the die is {name}",
            f"the die is {name}",
            _die_is(n),
            1,
            BANK if name == "green" else _PINK_OR_BLUE_USE,
        )
        for n, name in enumerate(COLOURS)
    },
    "is_last_die": Measure(
        "only in `after a die` and `always`: whether it is the die that everyone may use",
        "it is the last die",
        lambda at: at.game.phase == LAST_DIE,
        1,
    ),
}
FACTS = tuple(name for name in OF_THE_DIE if name != "pips")
"""They are true or false, and their `noun` is a clause."""
TOKENS = Measure(
    "only in `does`: the player's count on this card",
    "token(|s) on this card",
    lambda at: at.game.held.cards[at.card].tokens[at.seat],
    MOST_TOKENS,
)
ALL_MEASURES = MEASURES | {"tokens": TOKENS} | OF_THE_DIE
"""With those that only abilities have."""

_BARRED = {scope: {"fines", *OF_THE_DIE} for scope in SCOPES}
_BARRED |= {"gained": _BARRED["gained"] | {"round", "tokens"}, "new": _BARRED["new"] | {"tokens"}}
_NO_DIE = {name: f"only an ability that starts with `after a die` or `always` can use `{name}`." for name in OF_THE_DIE}
_NO_NEW = {"new": "only an ability that starts with `after a die` can use new(x). For the round, write gained(x)."}
_NO_FINES = {"fines": "only the stakes `cash` and `points` can use `fines`."}
_NO_TOKENS = {"tokens": "only a card's `does` can use `tokens`."}


def _language(out_of_place: dict[str, str]) -> Language:
    return Language([name for name in ALL_MEASURES if name not in out_of_place], _BARRED, FACTS, out_of_place)


LANGUAGE = _language(_NO_DIE | _NO_NEW | _NO_TOKENS)
"""For measures and stakes. The rest are for abilities."""
WITHOUT_A_DIE = _language(_NO_DIE | _NO_NEW | _NO_FINES)
BEFORE_A_DIE = _language(_NO_NEW | _NO_FINES)
AFTER_A_DIE = _language(_NO_FINES)
DEFINITIONS = {
    name: parse(each.source, LANGUAGE).tree for name, each in ALL_MEASURES.items() if isinstance(each.source, str)
}
