"""The fixes in plain words."""

from typing import Any

from bigday_sim.base.shell import command_line
from bigday_sim.present.document import listed, number, percent, points
from bigday_sim.rules.toml_text import inline
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.findings import Component
from bigday_sim.studies.balance.flags import DEAD, FAVOURS_SEAT, FAVOURS_STRATEGY, SWINGY
from bigday_sim.studies.common.result import estimate_in

DOES = {
    DEAD: "hardly matters",
    SWINGY: "decides too many games",
    FAVOURS_STRATEGY: "favours a strategy",
    FAVOURS_SEAT: "favours a seat",
}
COUNTED = {"points": "point", "copies": "copy", "rerolls": "reroll", "nudges": "nudge"}
UNCONFIRMED = "This was the nearest found, but fresh games did not confirm it."


def fix_sentences(card: Component | None, found: DeckFindings) -> list[str]:
    """For a card, or the whole game, that has a flag."""
    if not (found.strong and found.run.options["can_fix"]):
        return []
    name, flags = card and card.name, {name for play in found.plays for name in play.flag_names(card)}
    fixes = [fix for fix in found.run.found["fixes"] if (fix["card"], fix["players"]) == (name, found.players)]
    if card:
        distinct = {tuple(fix["set"]): fix for fix in reversed(fixes)}
        sentences = [sentence for fix in reversed(distinct.values()) for sentence in _card_fix(fix)]
        unmended = "everything" if fixes else "this"
        is_mended = any(not fix["flags_left"] for fix in fixes)
        return sentences + [f"No change to the numbers of {name} was found that clears {unmended}."] * (not is_mended)
    seats = _seat_fix(fixes[0]) if fixes else ["No variant or starting bonus was found that levels the seats."]
    strategies = "No fix is searched for a strategy that wins too often, but `rebalance` can try values that you name."
    return seats * (FAVOURS_SEAT in flags) + [strategies] * (FAVOURS_STRATEGY in flags)


def _card_fix(fix: dict[str, Any]) -> list[str]:
    name = fix["card"]
    figure = f"its swing is then {number(estimate_in(fix, 'after'), 100)}"
    if fix["flag"] not in (DEAD, SWINGY):
        figure = f"it then changes their wins by {points(estimate_in(fix, 'after'))} percentage points"
    if not fix["before"]:
        return [f"Fix: levelling the seats, as below, clears this too. On fresh games {figure}."]
    changes = listed([_change(key.rpartition(".")[2], new, fix["before"][key]) for key, new in fix["changes"].items()])
    if not fix["confirmed"]:
        return [f"Try {name} at {changes}: {figure}. {UNCONFIRMED}", _flags(fix)]
    outcome = f"{name} is in line"
    if fix["flags_left"]:
        left = listed([DOES[each] for each in fix["flags_left"]])
        outcome = f"{name} no longer {DOES[fix['flag']]}. That does not settle whether it {left}"
    return [f"Fix: at {changes}, {outcome}. On fresh games {figure}.", _flags(fix)]


def _change(key: str, new: Any, old: Any) -> str:
    if key in COUNTED and isinstance(new, int):
        return f"{new} {key if abs(new) != 1 else COUNTED[key]}, not {old}"
    return f"{key} = {inline(new)}, not {inline(old)}"


def _seat_fix(fix: dict[str, Any]) -> list[str]:
    strong, casual = (
        listed([percent(estimate_in(seat, "win_rate")) for seat in fix[key]]) for key in ("seats", "casual_seats")
    )
    changes = listed([f"{key.rpartition('.')[2]} = {inline(value)}" for key, value in fix["changes"].items()])
    if not fix["confirmed"]:
        return [f"Try {changes}: strong players then win {strong}, in order. {UNCONFIRMED}", _flags(fix)]
    others = (
        "It works for the other bots too."
        if fix["casual_too"]
        else f"It does not for the other bots, who win {casual}."
    )
    return [
        f"Fix: {changes} levels the seats. On fresh games strong players win {strong}, in order. {others}",
        _flags(fix),
    ]


def _flags(fix: dict[str, Any]) -> str:
    return f"To apply it: {command_line([word for each in fix['set'] for word in ('--set', each)])}"
