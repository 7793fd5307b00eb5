"""What the search changed, in plain words."""

from typing import Any

from bigday_sim.base.shell import command_line
from bigday_sim.present.document import Table, in_words, listed, player_count, points
from bigday_sim.rules.set_words import set_word
from bigday_sim.rules.toml_text import inline
from bigday_sim.studies.mending.findings import Edit, Mending, Unmended
from bigday_sim.studies.verdict.words import DOES

MOST_NAMED = 6
COUNTED = {"points": "point", "copies": "copy", "rerolls": "reroll", "nudges": "nudge"}


def set_flags(edits: list[Edit]) -> list[str]:
    """Values for `--set`."""
    return [set_word(edit.key, edit.after) for edit in edits]


def to_apply(edits: list[Edit]) -> str:
    return command_line([word for each in set_flags(edits) for word in ("--set", each)])


def card_change(edits: list[Edit]) -> str:
    """Such as `5 points, not 12`."""
    left_out = [edit.players for edit in edits if edit.players and edit.column == "copies" and not edit.after]
    parts = [_change(edit) for edit in edits if not edit.players]
    if left_out:
        parts.append(f"leave it out at {listed([*map(str, left_out[:-1]), player_count(left_out[-1])])}")
    return "; ".join(parts)


def _change(edit: Edit) -> str:
    if edit.column in COUNTED and isinstance(edit.after, int):
        return (
            f"{edit.after} {COUNTED[edit.column] if abs(edit.after) == 1 else edit.column}, not {_shown(edit.before)}"
        )
    if edit.column == "does":
        return f"it does {_shown(edit.after)}, not {_shown(edit.before)}"
    verb = "are" if edit.column in COUNTED else "is"
    return f"its {edit.column} {verb} {_shown(edit.after)}, not {_shown(edit.before)}"


def _shown(value: Any) -> str:
    """A measure is kept as a list of what is added up."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = " + ".join(value)
    return inline(value)


def summary(mending: Mending, lead: str = "") -> list[str]:
    """A line for each card that changes, one for the set-up, and what came of them all."""
    cut, lines = [each.card for each in mending.unmended if each.is_cut], share_lines(mending)
    for card in dict.fromkeys(edit.card for edit in mending.edits if edit.card and edit.card not in cut):
        stale = " Its text is now out of date." if card in mending.stale_text else ""
        lines.append(f"{lead}{card}: {card_change(mending.edits_of(card))}.{stale}")
    if mending.set_up:
        lines.append(f"{lead}{'the seats' if lead else 'Set-up'}: {' '.join(mending.set_up)}")
    lines += map(no_fix, mending.unmended)
    return [*lines, confirmation(mending)] if mending.edits else lines or ["No change that was tried mends this."]


def so_far(mending: Mending) -> str:
    """For a search that is still going on."""
    verdict, cards = mending.after, list(dict.fromkeys(edit.card or "the set-up" for edit in mending.edits))
    left = [name or "the game as a whole" for name in (*verdict.cards, None) if verdict.standing(name).flags]
    changes = f"with changes to {listed(cards, MOST_NAMED)}" if cards else "with no change"
    return f"Best so far, {changes}: " + (
        f"still flagged are {listed(left, MOST_NAMED)}." if left else "nothing is flagged."
    )


def no_fix(unmended: Unmended) -> str:
    still = listed([DOES[flag] for flag in unmended.flags])
    if unmended.is_cut:
        return f"No number will do for {unmended.card}, which {still}. It is left out: redesign it, or cut it."
    return f"{unmended.card} could not be mended, and still {still}."


def share_lines(mending: Mending) -> list[str]:
    lines = []
    for who, players in dict.fromkeys((share.who, share.players) for share in mending.shares):
        shares = [f"{s.card} {points(s.effect)}" for s in mending.shares if (s.who, s.players) == (who, players)]
        lines.append(
            f"At {player_count(players)}, several cards together move the wins of {in_words(who)}. In percentage "
            f"points, they bring: {listed(shares)}."
        )
    return lines


def confirmation(mending: Mending) -> str:
    verdict = mending.after
    if verdict.is_sound:
        return "With all these changes together, every card and the game are in line, on fresh games."
    standings = {name or "the game as a whole": verdict.standing(name) for name in (*verdict.cards, None)}
    if flagged := [
        f"{name} {listed([DOES[flag] for flag in each.flags])}" for name, each in standings.items() if each.flags
    ]:
        return f"With all these changes together, on fresh games, {listed(flagged, 4)}."
    return "With all these changes together, fresh games raise no flag, but they could not pass every card."


def changes_table(mending: Mending) -> Table:
    rows = [
        [
            edit.card or "set-up",
            edit.column,
            player_count(edit.players) if edit.players else "all",
            _shown(edit.before),
            _shown(edit.after),
        ]
        for edit in mending.edits
    ]
    return Table("The changes", ["card", "what", "tables", "before", "after"], rows, text_columns=range(5))


def stale_table(mending: Mending) -> Table:
    rows = [
        [name, text, mending.meanings.get(name, "").partition(" Its text:")[0]]
        for name, text in mending.stale_text.items()
    ]
    return Table(
        "Cards whose text needs rewriting",
        ["card", "its text, now out of date", "what it does now"],
        rows,
        text_columns=range(3),
    )
