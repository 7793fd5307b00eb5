"""Pieces of advice that `analyse` tests. Each says which moves follow it, in arrays of (block, die, lane)."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import Tip
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.state import CHAPEL, MONEY, PARTY, REROLL, SERVICES

EVERY_USE = (1 << len(state.USES)) - 1
BUYING = (1 << SERVICES) - 1


class Choice:
    """What the player to move sees, in many blocks. Arrays that are the same for every die have 1 in that axis."""

    def __init__(self, states: Memory) -> None:
        self.states, self.pips = states, states["offer"]

    def of_block(self, name: str) -> Memory:
        return self.states[name][:, np.newaxis, np.newaxis]

    def mine(self, name: str) -> Memory:
        values = self.states["sheets"][name][np.arange(len(self.states)), self.states["player"]]
        return values.reshape(len(self.states), -1, values.shape[-1])

    def services_with(self, boxes: int) -> Memory:
        return ((self.mine("boxes") == boxes) << np.arange(SERVICES)[:, np.newaxis]).sum(axis=1, keepdims=True)

    @cached_property
    def clock(self) -> Memory:
        return self.states["sheets"]["empty_hearts"][:, : self.states["players"][0]].min(axis=1, keepdims=True)

    @cached_property
    def deficit(self) -> Memory:
        """How far the player is behind the best rival on the face-up card."""
        standings = self.states["sheets"]["standing"][:, : self.states["players"][0]].astype(np.int32)
        is_me = np.arange(standings.shape[1])[:, np.newaxis] == self.of_block("player")
        return np.where(is_me, -state.NEVER, standings).max(axis=1, keepdims=True) - self.mine("standing")


def _first_die(uses: int, choice: Choice) -> Memory:
    is_first = (choice.of_block("round") == 0) & (choice.of_block("turn") < choice.of_block("players"))
    return uses * (is_first & (choice.of_block("turn") < state.PICKS))


def _high_green(choice: Choice) -> Memory:
    return (1 << MONEY) * ((choice.pips >= 5) & (choice.of_block("round") < 3))


def _reroll(highest: int, choice: Choice) -> Memory:
    return (1 << REROLL) * (choice.pips.max(axis=1, keepdims=True) <= highest)


def _reroll_again(choice: Choice) -> Memory:
    return _reroll(2, choice) * (choice.of_block("attempt") > 0)


def _start_service(choice: Choice) -> Memory:
    return choice.services_with(0) * (
        (choice.pips >= 5) & (choice.clock >= 9) & (choice.of_block("turn") >= state.PICKS)
    )


def _finish_service(least: int, choice: Choice) -> Memory:
    return choice.services_with(2) * (choice.pips >= least)


def _start_none_late(choice: Choice) -> Memory:
    return (EVERY_USE & ~choice.services_with(0)) * (choice.clock <= 3)


def _take_the_lead(is_late: bool, choice: Choice) -> Memory:
    """Only for a contest for the most of some plain measures."""
    card, sides = choice.states["card"], np.arange(state.DICE)[:, np.newaxis] // 2
    asks = np.where((card["sign"] > 0) & (card["has_goal"] == 0), card["measures"], 0)[:, np.newaxis].astype(np.int32)
    for_guests = (asks >> measures.GUESTS | asks >> measures.SIDE_GUESTS + sides) & 1
    for_money = (asks >> measures.UNSPENT | asks >> measures.TOTAL_MONEY) & 1
    by_pips = (asks & BUYING | for_guests << CHAPEL | for_money << MONEY) * (choice.pips > choice.deficit)
    by_one = (asks >> measures.PARTY_MEMBERS + sides & 1) << PARTY
    is_last_die = choice.of_block("turn") >= state.PICKS
    return (by_pips | by_one * (choice.deficit == 0)) * ((choice.deficit >= 0) & (is_last_die == is_late))


def _tip(topic: str, text: str, moves: Callable[[Choice], Memory], rivals: str = "") -> Tip:
    return Tip(topic, text, lambda states: moves(Choice(states)), rivals)


FIRST, REROLLS, SERVICE, CARD = "First picks", "Rerolls", "Services", "The in-law card"
TIPS = (
    _tip(FIRST, "Take your first die as money.", partial(_first_die, 1 << MONEY), "first die"),
    _tip(FIRST, "Put your first die in the chapel.", partial(_first_die, 1 << CHAPEL), "first die"),
    _tip(FIRST, "Put your first die in the wedding party.", partial(_first_die, 1 << PARTY), "first die"),
    _tip(FIRST, "Start a service with your first die.", partial(_first_die, BUYING), "first die"),
    _tip(FIRST, "In the first three rounds, take a green 5 or 6 as money.", _high_green),
    _tip(REROLLS, "Reroll when no die that you could take is above 3.", partial(_reroll, 3)),
    _tip(REROLLS, "If a reroll gives a 1 or a 2, reroll again.", _reroll_again),
    _tip(
        SERVICE, "Start a service with a last die of 5 or 6, while everyone has 9 or more empty hearts.", _start_service
    ),
    _tip(SERVICE, "Complete a service when you can do so with a 4 or more.", partial(_finish_service, 4)),
    _tip(SERVICE, "Start no service once someone is down to 3 empty hearts.", _start_none_late),
    _tip(CARD, "Pick any die that puts you ahead on the face-up card.", partial(_take_the_lead, False)),
    _tip(CARD, "Use the last die to get ahead on the face-up card, when it can.", partial(_take_the_lead, True)),
)
