"""Dice Duel's lines in a record."""

import re
from collections.abc import Sequence
from itertools import takewhile

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.compiler.lanes import count_bits
from bigday_sim.core.notation import Notation, Written
from bigday_sim.games.dice_duel import state
from bigday_sim.games.dice_duel.view import Die, DuelView, listed_order

DIE = re.compile(r"d(\d{1,2}):(\d{1,2})|r(\d{1,2})")


class DuelNotation(Notation):
    def move_text(self, view: DuelView, move: int) -> str:
        choice, team = int(view.game_fields["menu"][move]), view.seat % 2
        if view.phase == state.ATTACKING:
            if choice == state.PASS:
                return "pass"
            attackers, target = view.dice_among(team, choice & 255), view.dice_among(1 - team, 1 << (choice >> 8))
            return f"{_shown(attackers)} take {_shown(target)}"
        if view.phase == state.POWERING_UP:
            return "power " + (" ".join(f"d{die.size}" for die in sorted(view.dice_among(team, choice))) or "none")
        if view.phase == state.GOING_AGAIN:
            return "again" if choice else "done"
        return f"{'tag' if view.phase == state.TAGGING else 'swing'} {choice}"

    def standard_words(self, words: list[str]) -> list[str]:
        if words[0] == "power":
            return ["power", *sorted(words[1:], key=lambda word: (len(word), word))]
        attackers = [_read_die(word) for word in takewhile(DIE.fullmatch, words)]
        rest = ["take" if word == "takes" else word for word in words[len(attackers) :]]
        return [*map(str, sorted(attackers, key=listed_order)), *rest]

    def written(self, view: DuelView) -> Written:
        return Written.AFTER_THE_MOVE if view.phase == state.REROLLING else Written.ON_ITS_OWN_LINE

    def chance_text(self, view: DuelView, values: Sequence[int]) -> str:
        if view.phase == state.DEALING:
            left = view.rules.names
            return "fighters " + ", ".join(left.pop(face - 1) for face in values[: view.players])
        dice = iter(map(Die, view.sides_to_roll, values))
        groups = " vs ".join(_shown(sorted(next(dice) for _ in sides)) for sides in _hands(view))
        return f"{_keyword(view)} {groups}"

    def read_chance(self, view: DuelView, words: list[str]) -> list[int]:
        if view.phase == state.DEALING:
            return _read_fighters(view, words)
        hands, texts = _hands(view), " ".join(words[1:]).split(" vs ")
        if words[:1] == [_keyword(view)] and len(texts) == len(hands):
            faces = [_faces_for(sides, text.split()) for sides, text in zip(hands, texts, strict=True)]
            if all(faces):
                return [face for hand in faces for face in hand]
        raise InputError(
            f"these dice are rolled next; at the highest, that is `{self.chance_text(view, view.sides_to_roll)}`."
        )

    def draw_seat(self, view: DuelView, seat: int) -> str:
        details = view.seat_details(seat)
        reserve = " ".join(f"d{size}" for size in details["reserve"]) or "none"
        first = (
            f"  Seat {seat}  {details['fighter'] or '(not dealt)'}  rounds won {view.scores[seat]}  reserve {reserve}"
        )
        return first + (f"\n    {' '.join(details['dice'])}  points {details['points']:g}" if details["dice"] else "")


def _shown(dice: Sequence[Die]) -> str:
    return " ".join(map(str, dice))


def _keyword(view: DuelView) -> str:
    return {state.OPENING: "roll", state.REROLLING: "->", state.REROLLING_ONES: "reroll"}[view.phase]


def _hands(view: DuelView) -> list[list[int]]:
    """The sizes of the dice in the air: both teams' at the start of a round, else the attacker's."""
    first = int(count_bits(view.game_fields["corners"]["in_play"][0]))
    return (
        [view.sides_to_roll[:first], view.sides_to_roll[first:]]
        if view.phase == state.OPENING
        else [view.sides_to_roll]
    )


def _read_die(word: str) -> Die:
    found = DIE.fullmatch(word)
    return Die(int(found[1] or found[3]), int(found[2] or 0)) if found else Die(0, 0)


def _faces_for(sides: list[int], words: list[str]) -> list[int]:
    """In the order of `sides`, or none if the words are not those dice."""
    dice = [_read_die(word) for word in words]
    if sorted(die.size for die in dice) != sorted(sides) or not all(1 <= die.face <= die.size for die in dice):
        return []
    return [dice.pop([die.size for die in dice].index(size)).face for size in sides]


def _read_fighters(view: DuelView, words: list[str]) -> list[int]:
    names = " ".join(words[1:]).split(",") if "," in "".join(words) else words[1:]
    if words[0] != "fighters" or len(names) != view.players:
        example = ", ".join(view.rules.names[: view.players])
        raise InputError(f"a match starts with a fighter for each seat, as in `fighters {example}`.")
    left, faces = list(range(len(view.rules.roster))), []
    for name in names:
        number = view.rules.number_of(name)
        if number is None:
            raise InputError(f"there is no fighter {name.strip()!r}; {suggest(name, view.rules.names)}")
        if number not in left:
            raise InputError(f"{name.strip()!r} is dealt twice; to repeat a fighter, set options.fighters.")
        faces.append(left.index(number) + 1)
        left.remove(number)
    return faces
