"""A position of The Big Day, in the rulebook's words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self, cast

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Setup
from bigday_sim.core.positions import Positions
from bigday_sim.core.turn import MOVES_PER_WORD
from bigday_sim.core.view import Move, View
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.card_moves import place_in_used
from bigday_sim.games.big_day.cards import CARDS_PER_WORD


@dataclass(frozen=True)
class Die:
    colour: str
    pips: int

    def __str__(self) -> str:
        return f"{self.colour[0].upper()}{self.pips}"


@dataclass(frozen=True, repr=False)
class DieMove(Move):
    colour: str
    pips: int
    use: str
    """A service's name, `chapel`, `party`, `money`, `discard`, `pass`, `reroll`, `up` or `down`."""


@dataclass(frozen=True, repr=False)
class CardMove(Move):
    card: InLawCard
    use: str
    """`play` or `buy`."""
    colour: str = ""
    pips: int = 0
    """It takes no die. These two are here so that a bot can read every move in one way."""


def card_moves_of(rules: Any) -> tuple[CardMove, ...]:
    uses = enumerate(rules.card_moves, state.MOVES)
    return tuple(CardMove(move, f"{verb} {card.name}", card, verb) for move, (verb, card) in uses)


@cache
def die_move(move: int, pips: int) -> DieMove:
    die, use = divmod(move, MOVES_PER_WORD)
    colour = state.COLOURS[die // 2]
    return DieMove(move, f"{Die(colour, pips)} {state.USES[use]}", colour, pips, state.USES[use])


@cache
def _moves_with(die: int, pips: int, uses: int) -> tuple[DieMove, ...]:
    return tuple(die_move(die * MOVES_PER_WORD + use, pips) for use in range(len(state.USES)) if uses >> use & 1)


def _moves_for(offer: list[int], legal: list[int]) -> tuple[DieMove, ...]:
    moves: tuple[DieMove, ...] = ()
    for die, uses in enumerate(legal):
        if uses:
            moves += _moves_with(die, offer[die], uses)
    return moves


def _actions_of(rules: Any) -> list[InLawCard]:
    """For each action in turn, its card."""
    return [card for card in rules.held_cards for ability in card.abilities if ability.trigger.is_action]


class PlayerSheet:
    """One player's score sheet."""

    def __init__(self, view: "BigDayView", seat: int) -> None:
        self._view, self.seat = view, seat

    def _read(self, name: str) -> Any:
        return self._view.block_state["sheets"][name][0, self.seat, ..., self._view.block_lane].tolist()

    @property
    def score(self) -> float:
        return self._view.scores[self.seat]

    @property
    def money(self) -> int:
        """Unspent."""
        return self._read("money")

    @property
    def total_money(self) -> int:
        return self._read("total_money")

    @property
    def rerolls(self) -> int:
        earned = self.total_money // self._view.rules.options.reroll_every
        return earned + self._read("rerolls_given") - self._read("rerolls_used")

    @property
    def nudges(self) -> int:
        return self._read("nudges")

    @property
    def income(self) -> Mapping[str, int]:
        """What comes every round."""
        return dict(zip(("cash", "rerolls", "nudges"), self._read("income"), strict=True))

    @property
    def hearts(self) -> int:
        return self._read("hearts")

    @property
    def empty_hearts(self) -> int:
        return self._read("empty_hearts")

    @property
    def crossed(self) -> int:
        return len(self._view.rules.happiness.cash) - self.hearts - self.empty_hearts

    @property
    def pink_guests(self) -> int:
        return self._read("guests")[state.PINK]

    @property
    def blue_guests(self) -> int:
        return self._read("guests")[state.BLUE]

    @property
    def bridesmaids(self) -> int:
        return self._read("party")[state.PINK]

    @property
    def best_men(self) -> int:
        return self._read("party")[state.BLUE]

    @property
    def services(self) -> Mapping[str, list[int]]:
        """The pips written in each service's boxes."""
        written = zip(state.SERVICE_NAMES, self._read("written"), strict=True)
        return {name: [int(digit) for digit in f"{boxes:o}".lstrip("0")] for name, boxes in written}

    @property
    def paid(self) -> Mapping[str, int]:
        """What each service's boxes add up to."""
        return dict(zip(state.SERVICE_NAMES, self._read("paid"), strict=True))

    @property
    def card_points(self) -> int:
        return self._read("card_points")

    @property
    def cards_won(self) -> int:
        return self._read("cards_won")

    @property
    def rerolls_given(self) -> int:
        """By cards and at set-up, and not by money."""
        return self._read("rerolls_given")

    @property
    def standing(self) -> int:
        """How well it meets the face-up card. More is better: a card that wants the least negates it."""
        return self._read("standing")

    @property
    def cards(self) -> tuple[InLawCard, ...]:
        """Those whose abilities this player has, with their secret if it is in sight."""
        held, lane = self._view.block_state["held"][0], self._view.block_lane
        holders, dealt = (
            held["cards"]["holders"][:, lane],
            (held[kind][self.seat, lane] for kind in ("powers", "secrets")),
        )
        places = {*np.flatnonzero(holders >> self.seat & 1), *(each - 1 for each in dealt)}
        return tuple(card for place, card in enumerate(self._view.rules.held_cards) if place in places)

    @property
    def has_hidden_secret(self) -> bool:
        """Whether they were dealt something face down, which may be a blank, that this view does not show."""
        held = self._view.block_state["held"][0]
        return bool(
            self.seat < held["secrets_dealt"] and held["secrets"][self.seat, self._view.block_lane] == state.UNKNOWN
        )

    @property
    def tokens(self) -> Mapping[str, int]:
        """By the name of each card with a `does`, held or not."""
        counts = self._view.block_state["held"]["cards"]["tokens"][0, :, self.seat, self._view.block_lane].tolist()
        return {card.name: count for card, count in zip(self._view.rules.held_cards, counts, strict=False)}

    @property
    def used_up(self) -> tuple[InLawCard, ...]:
        """The cards whose actions they have all used, for this round or for good."""
        used = self._view.block_state["held"]["used"][0, :, self._view.block_lane]
        actions = _actions_of(self._view.rules)
        places = (place_in_used(action, self.seat) for action in range(len(actions)))
        left = [card for card, (word, bit) in zip(actions, places, strict=True) if not used[word] & bit]
        return tuple(card for card in self.cards if card.has_action and card not in left)

    def __repr__(self) -> str:
        return f"<sheet of seat {self.seat}: {self._view.seat_details(self.seat)}>"


class BigDayView(View):
    mover: int | None = None

    @property
    def seat(self) -> int:
        """Whose view this is: the player to move, or the one who made the move given to `after`."""
        return self.block_field("player") if self.mover is None else self.mover

    @cached_property
    def sheets(self) -> tuple[PlayerSheet, ...]:
        return tuple(PlayerSheet(self, seat) for seat in range(self.players))

    @property
    def me(self) -> PlayerSheet:
        return PlayerSheet(self, self.seat)

    @property
    def rivals(self) -> tuple[PlayerSheet, ...]:
        """From the left."""
        return self.sheets[self.seat + 1 :] + self.sheets[: self.seat]

    @property
    def card(self) -> InLawCard | None:
        """The face-up card."""
        if self.block_field("phase") in (state.TURNING_CARD, *state.SET_UP_PHASES) or not self.rules.deck:
            return None
        return self.rules.deck[self.block_state["card"]["index"][0, self.block_lane]]

    @property
    def objectives(self) -> tuple[InLawCard, ...]:
        """Those that are face up."""
        face_up = self.block_state["objectives"][0, :, self.block_lane]
        return tuple(card for card, is_up in zip(self.rules.objectives, face_up, strict=False) if is_up)

    @property
    def market(self) -> tuple[InLawCard, ...]:
        """The cards that are on sale."""
        holders = self.block_state["held"]["cards"]["holders"][0, :, self.block_lane]
        return tuple(card for card, bits in zip(self.rules.held_cards, holders, strict=False) if bits == state.ON_SALE)

    @property
    def cards_left(self) -> tuple[InLawCard, ...]:
        """Those that the next card is drawn from, in the order of the rules file."""
        deck = self.rules.deck
        return tuple(deck[index] for index in self.indices_left())

    @property
    def dice(self) -> tuple[Die, ...]:
        """The dice on the table, without one that the player holds."""
        if self.block_field("phase") in (state.TURNING_CARD, state.ROLLING):
            return ()
        table = self.block_state["table"][0, :, self.block_lane].tolist()
        return tuple(Die(state.COLOURS[die // 2], pips) for die, pips in enumerate(table) if pips)

    @property
    def held(self) -> Die | None:
        """The die that the player has rerolled or nudged, and must now use."""
        if self.block_field("phase") != state.PICKING or not self.block_field("attempt"):
            return None
        return Die(
            state.COLOURS[self.block_state["colour"][0, self.block_lane]],
            int(self.block_state["pips"][0, self.block_lane]),
        )

    @property
    def last_die(self) -> bool:
        """Whether this is the die that everyone may use."""
        return self.block_field("phase") == state.LAST_DIE

    @cached_property
    def moves(self) -> tuple[DieMove | CardMove, ...]:
        """Those that take a die come first."""
        legal = self.legal_words()
        with_dice = _moves_for(self.block_state["offer"][0, :, self.block_lane].tolist(), legal[: state.DICE])
        if not any(legal[state.DICE :]):
            return with_dice
        with_cards = self.game_setup.derived(card_moves_of)
        return *with_dice, *(each for each in with_cards if legal[each.id >> 4] >> (each.id & 15) & 1)

    @classmethod
    def for_lanes(cls, setup: Setup, states: Memory, blocks: Memory, lanes: Memory) -> Iterator[Self]:
        if setup.move_count > state.MOVES:
            yield from super().for_lanes(setup, states, blocks, lanes)
            return
        moves = map(_moves_for, *(states[name][blocks, : state.DICE, lanes].tolist() for name in ("offer", "legal")))
        for view in super().for_lanes(setup, states, blocks, lanes):
            view.moves = next(moves)
            yield view

    def after(self, move: Move | str) -> "BigDayView":
        view = super().after(move)
        view.mover = self.to_move
        return view

    def seen_by(self, seat: int) -> "BigDayView":
        view = super().seen_by(seat)
        view.mover = self.mover
        return view

    def to_dict(self) -> dict[str, Any]:
        if not self.rules.held_cards:
            return super().to_dict()
        return super().to_dict() | {
            "market": [card.name for card in self.market],
            "held": [[card.name for card in sheet.cards] for sheet in self.sheets],
            "tokens": [{name: count for name, count in sheet.tokens.items() if count} for sheet in self.sheets],
        }

    def indices_left(self) -> list[int]:
        drawn = self.block_state["drawn"][0, :, self.block_lane].tolist()
        places = (divmod(index, CARDS_PER_WORD) for index in range(len(self.rules.deck)))
        return [index for index, (word, bit) in enumerate(places) if not drawn[word] >> bit & 1]

    def seat_details(self, seat: int) -> dict[str, Any]:
        names = "money total_money rerolls nudges hearts crossed pink_guests blue_guests bridesmaids best_men services"
        return {name: getattr(self.sheets[seat], name) for name in names.split()}


def observe(positions: Positions) -> dict[str, Memory]:
    player = positions.seen_from(positions.read_field("player"))
    names = "money total_money hearts empty_hearts guests party boxes paid card_points standing rerolls_used"
    arrays = {name: positions.from_seat(positions.read_field("sheets", name), player) for name in names.split()}
    rules: Any = positions.rules
    arrays["rerolls"] = arrays["total_money"] // rules.options.reroll_every - arrays.pop("rerolls_used")
    arrays["rerolls"] += positions.from_seat(positions.read_field("sheets", "rerolls_given"), player)
    arrays["offer"], arrays["table"] = positions.read_field("offer"), positions.read_field("table")
    arrays["round"], arrays["turn"] = positions.read_field("rolls"), positions.read_field("turn")
    deck = np.arange(len(rules.deck))
    arrays["card"] = positions.read_field("card", "index")[:, np.newaxis] == deck
    arrays["cards_left"] = positions.read_field("drawn")[:, deck // CARDS_PER_WORD] >> deck % CARDS_PER_WORD & 1 == 0
    packed = positions.game_setup.packed
    # Only rules that need them get more arrays, since users' networks are sized to the features.
    has_other_stakes = packed["deck"]["stakes_in_use"][0] > state.USUAL_STAKES
    if has_other_stakes or not all(card.is_simple_sum and not card.does for card in rules.in_play):
        for name in "nudges", "income", "dice_taken", "cards_won":
            arrays[name] = positions.from_seat(positions.read_field("sheets", name), player)
    if rules.objectives:
        arrays["objectives"] = positions.read_field("objectives")[:, : len(rules.objectives)] != 0
    if packed["abilities"]["card_count"][0]:
        arrays |= _observe_abilities(positions, player)
    return arrays


def _observe_abilities(positions: Positions, player: Memory) -> dict[str, Memory]:
    count, seats = len(positions.rules.held_cards), np.arange(state.MAX_PLAYERS)
    holders = positions.read_field("held", "cards", "holders")[:, :count]
    held = holders[:, np.newaxis] >> seats[:, np.newaxis] & 1 == 1
    held |= positions.read_field("held", "secrets")[:, :, np.newaxis] == 1 + np.arange(count)
    tokens = positions.read_field("held", "cards", "tokens")[:, :count].swapaxes(1, 2)
    actions: Any = np.arange(len(_actions_of(positions.rules)))
    words, bits = place_in_used(actions, cast(Any, seats[:, np.newaxis]))
    used = positions.read_field("held", "used")[:, np.newaxis, words] & bits != 0
    by_seat = {"held": held, "tokens": tokens, "used": used}
    return {name: positions.from_seat(each, player) for name, each in by_seat.items()} | {
        "on_sale": holders == state.ON_SALE
    }
