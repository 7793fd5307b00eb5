"""Other versions of a deck or of a bot, and the plans that measure what each changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bigday_sim.base.errors import PlayError
from bigday_sim.core.bot import Bot, Restriction
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan
from bigday_sim.sampling.forks import ForkPlan
from bigday_sim.sampling.paired import PairedPlan
from bigday_sim.sampling.standings import Standings
from bigday_sim.sampling.swaps import SwapPlan

USUAL_DECK, TRIAL_GAMES = 10, 1000


def deck_of(rules: Rules) -> list[dict[str, Any]]:
    return rules.stored_values()["cards"] if rules.game.has_cards else []


def with_card(rules: Rules, index: int, card: dict[str, Any]) -> Rules:
    deck = deck_of(rules)
    deck[index] = card
    return rules.with_values(cards=deck)


def without_card(rules: Rules, index: int, players: int) -> Rules:
    """Without any of its copies. If a game cannot be played so short of cards, the next card gets those copies."""
    deck = deck_of(rules.at(players))
    copies, deck[index]["copies"] = deck[index]["copies"], 0
    fewer = rules.at(players).with_values(cards=deck)
    if not rules.game.probes.zones or is_playable(fewer, players, like=rules):
        return fewer
    deck[(index + 1) % len(deck)]["copies"] += copies
    return fewer.with_values(cards=deck)


def with_blank(rules: Rules, index: int) -> Rules:
    """With the card still in the deck, but doing nothing."""
    probe = rules.game.probes.cards or rules.game.probes.zones
    assert probe
    return with_card(rules, index, probe.blank(deck_of(rules)[index]))


def is_playable(rules: Rules, players: int, like: Rules | None = None) -> bool:
    """A user's functions may count on a card being there. Without it they may fail, or end the game in half the time of
    the rules that these are `like`, as a deck builder does when it finds a pile empty."""

    def mean_length(version: Rules) -> float:
        plan = Plan(version, (find_bot("random", rules.game),), players, 0)
        return Standings(plan.play(range(TRIAL_GAMES), Watch()).summary).rounds.value

    try:
        return mean_length(rules) >= (mean_length(like) / 2 if like else 0)
    except PlayError:
        return False


def ignoring(bot: Bot, rules: Rules, index: int) -> Bot | None:
    """The bot, playing as if the card were not there. None if no player can pursue the card."""
    probes, name = rules.game.probes, rules.model.cards[index].name
    if probes.zones:
        moves = frozenset(probes.zones.uses(len(rules.model.cards))[:, index].nonzero()[0].tolist())
        return replace(bot, restriction=Restriction(name, moves)) if moves else None
    return replace(bot, restriction=Restriction(name, as_if=with_blank(rules, index).model))


def strategies_of(strong: Bot) -> tuple[Bot, ...]:
    """Its styles, and then itself."""
    styles = strong.learner.styles if strong.learner else ()
    return *(strong.using(style=style) for style in styles), strong


def swings(plan: Plan, cards: Sequence[int], blanked: Sequence[Rules] = ()) -> Plan:
    if plan.rules.game.probes.zones:
        return SwapPlan(plan.rules, plan.bots, plan.players, plan.seed, (*cards,), (*blanked,), seating=plan.seating)
    return ForkPlan(plan.rules, plan.bots, plan.players, plan.seed, (*cards,), seating=plan.seating)


def each_left_out(plan: Plan, cards: Sequence[int]) -> PairedPlan:
    return PairedPlan.of(plan, *(replace(plan, rules=without_card(plan.rules, card, plan.players)) for card in cards))


def in_first_place(plan: Plan, *others: Bot) -> PairedPlan:
    """Each version has another bot in place of the plan's first."""
    return PairedPlan.of(plan, *(replace(plan, bots=(other, *plan.bots[1:])) for other in others))


def each_area_avoided(plan: Plan, good_bot: Bot) -> PairedPlan:
    """The good bot takes the place of its namesake, or else of the last bot. Each version forbids it an area."""
    ousted = plan.names.index(good_bot.label) if good_bot.label in plan.names else len(plan.bots) - 1
    field = plan.bots[:ousted] + plan.bots[ousted + 1 :] or plan.bots
    field = (field * plan.players)[: max(plan.players - 1, len(field))]
    areas = plan.rules.game.probes.areas
    avoiders = (replace(good_bot, restriction=Restriction(area, moves)) for area, moves in areas.items())
    return in_first_place(replace(plan, bots=(good_bot, *field)), *avoiders)
