"""How a user's game is written down and drawn."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bigday_sim.base.errors import InputError, PlayError, suggest
from bigday_sim.core.scalar.failures import located
from bigday_sim.core.scalar.text import ScalarNotation
from bigday_sim.kit.card_state import Zone, sees
from bigday_sim.kit.declarations import ZonePlace


class KitNotation(ScalarNotation):
    """A card that is drawn is `draw King to hand 0`, and may be typed as `draw King`."""

    def __init__(self, show: Callable[[Any], str] | None) -> None:
        self._show = show

    def move_text(self, view: Any, move: int) -> str:
        return view.rules.move_list.named(move, view.rules).text

    def chance_text(self, view: Any, values: Sequence[int]) -> str:
        if not (zones := next_draw(view)):
            return super().chance_text(view, values)
        return f"draw {view.rules.deck[values[0]].name} to {zones[1]}"

    def read_chance(self, view: Any, words: list[str]) -> list[int]:
        if not (zones := next_draw(view)):
            return super().read_chance(view, words)
        left = {view.rules.deck[card].name: card for card in cards_in(view, zones[0])}
        for name, card in left.items():
            if words in (f"draw {name}".casefold().split(), self.chance_text(view, [card]).casefold().split()):
                return [card]
        if words[0] != "draw":
            raise InputError(f"a card is drawn next, as in `draw {next(iter(left))}`.")
        typed = " ".join(words[1:])
        raise InputError(f"{typed!r} cannot be drawn from {zones[0]} to {zones[1]}; {suggest(typed, left)}")

    def draw(self, view: Any) -> str:
        if not self._show:
            return super().draw(view)
        try:
            table = str(self._show(view))
        except Exception as error:
            raise PlayError(f"The game could not show itself. {located(error)}") from None
        return "\n".join([self.heading(view), table])

    def draw_table(self, view: Any) -> list[str]:
        lines = []
        for name in view.rules.game_fields.names:
            declared, value = view.rules.game_fields.declared.get(name), view.field_value(name)
            if declared and declared.kind is Zone:
                each = (
                    {f"{name} {seat}": cards for seat, cards in enumerate(value)} if declared.by_seat else {name: value}
                )
                lines += [f"  {label}: {_listed(cards)}" for label, cards in each.items()]
            else:
                lines.append(f"  {name}: {str(value).replace('None', '?')}")
        return lines

    def draw_seat(self, view: Any, seat: int) -> str:
        return super().draw_seat(view, seat).replace("None", "?")

    def text_for(self, seat: int, view: Any, text: str) -> str:
        """A move or a roll is kept back if any that could have been made changes what this seat cannot see."""
        if not view.game_setup.game.mechanics.hide or view.to_move == seat:
            return text
        if zones := next_draw(view):
            return text if any(sees(zone.viewers, seat) for zone in zones) else f"draw a card to {zones[1]}"
        if view.to_move is None:
            events, instead = [view.sides_to_roll, [1] * len(view.sides_to_roll)], "dice are rolled in secret"
        else:
            events, instead = [[move.id] for move in view.moves], "chooses in secret"
        is_sealed = view.to_move is not None and view.game_fields["sealing_seats"]
        return (
            instead if is_sealed or any(_adds_a_secret(view, view.after_event(each), seat) for each in events) else text
        )


def next_draw(view: Any) -> tuple[ZonePlace, ZonePlace] | None:
    """From where, and to where."""
    game = view.game_fields
    if not game["draws_due"]:
        return None
    due, zones = game["draw_queue"][game["draws_asked"] - game["draws_due"]], view.rules.game_fields.zones
    return zones[due["source"]], zones[due["target"]]


def cards_in(view: Any, zone: ZonePlace) -> list[int]:
    return np.flatnonzero(zone.of(view.game_fields)["counts"]).tolist()


def _adds_a_secret(before: Any, after: Any, seat: int) -> bool:
    old, new, fields = before.game_fields, after.game_fields, before.rules.game_fields
    unseen = (zone for zone in fields.zones if not sees(zone.viewers, seat))
    return any((zone.of(new)["counts"] > zone.of(old)["counts"]).any() for zone in unseen) or any(
        np.any(old[name][owner] != new[name][owner] if each.by_seat else old[name] != new[name])
        for name, each in fields.declared.items()
        for owner in range(before.players)
        if each.values and not sees(each.viewers(owner), seat)
    )


def _listed(cards: list[str | None]) -> str:
    if None in cards:
        return f"{len(cards)} face down"
    texts = [f"{name} ×{count}" if count > 1 else f"{name}" for name, count in Counter(cards).items()]
    return ", ".join(texts) or "empty"
