"""What a card can measure: the one table that formulas, their English, their limits and the bots all read."""

from typing import NamedTuple

from bigday_sim.compiler.layout import Number, layout_of
from bigday_sim.games.big_day import amounts
from bigday_sim.games.big_day.state import BOXES, COLOURS, PLAIN_MEASURES, SERVICE_NAMES, SERVICES, Sheet
from bigday_sim.rules.formulas.parser import Language, parse
from bigday_sim.rules.formulas.tree import Node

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


class Measure(NamedTuple):
    meaning: str
    noun: str
    source: str | tuple[int, int]
    """A formula of other measures, or the kind and the argument that `amounts.amount_of` takes."""
    most: str | int
    """A number, or the name of one that `limits` works out from the rules."""
    actions: int = 0
    """A bit for each thing that a player can do to change it."""
    growth: str = COUNT


def _field(name: str, index: int = 0) -> tuple[int, int]:
    offset = layout_of(Sheet).dtype.fields[name][1]  # type: ignore[index]
    return amounts.FIELD, offset // Number("int16", lanes=True).dtype.itemsize + index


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
        "complete services", "complete service(|s)", (amounts.COMPLETE, 0), SERVICES, ANY_SERVICE, COMPLETION
    ),
    "open_services": Measure(
        "services with one or two boxes filled", "unfinished service(|s)", (amounts.OPEN, 0), SERVICES, ANY_SERVICE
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
        "rerolls in hand", "reroll(|s) in hand", (amounts.REROLLS, 0), "rerolls", BANK | 1 << REROLLING, COMPLETION
    ),
    "hearts": Measure("filled happiness hearts", "filled heart(|s)", _field("hearts"), "hearts", ANY_USE, COMPLETION),
    "round": Measure("the round, from 1", "the round", _field("round"), "rounds"),
    "score": Measure(
        "the score as it stands, with money_rounding, and then rounded down",
        "point(|s)",
        (amounts.SCORE, 0),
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
        "happiness hearts that are crossed out", "crossed-out heart(|s)", (amounts.CROSSED, 0), "hearts"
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
        "complete rows of the wedding party", "complete party row(|s)", (amounts.PARTY_ROWS, 0), 2, PARTY, COMPLETION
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
        " + ".join(f"{name}_boxes" for name in SERVICE_NAMES),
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
            (amounts.SHOWING, n),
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

LANGUAGE = Language(MEASURES, {"left": {"fines"}, "right": {"fines"}, "gained": {"fines", "round"}})
SOURCES: dict[str, Node | tuple[int, int]] = {
    name: parse(each.source, LANGUAGE).tree if isinstance(each.source, str) else each.source
    for name, each in MEASURES.items()
}
