"""A balance run's findings as JSON."""

from typing import Any

from bigday_sim.studies.balance.against import changed_rules
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.findings import Component
from bigday_sim.studies.balance.roster import tier_of
from bigday_sim.studies.balance.sentences import flag_sentence
from bigday_sim.studies.common.result import entry


def roster_facts(found: Any) -> dict[str, Any]:
    rows = [
        entry(name=each.name, tier=tier_of(rate.value), games=rate.games, win_rate=rate)
        | {"flags": found.flag_names(each), "undecided": found.undecided(each)}
        for each, rate in zip(found.components, map(found.rate, found.components), strict=True)
    ]
    pairs = ((a.name, b.name, found.matchup(a, b)) for a in found.components for b in found.components)
    return {
        "players": found.players,
        "flags": sorted({flag.name for flag in found.flags}),
        f"{found.run.settings['noun']}s": rows,
        "matchups": [entry(name=a, rival=b, games=rate.games, win_rate=rate) for a, b, rate in pairs if rate.games],
        "seats": [entry(seat=seat, win_rate=rate) for seat, rate in enumerate(found.seats)],
    }


def deck_facts(found: DeckFindings) -> dict[str, Any]:
    def here(key: str) -> list[dict[str, Any]]:
        return [each for each in found.run.found[key] if each["players"] == found.players]

    facts = _play_facts(found) | {"changed_rules": changed_rules(found.run)}
    facts |= {"strong": found.strong and _play_facts(found.strong), "fixes": here("fixes") if found.strong else None}
    return facts | {"pairs": here("pairs") if found.run.options.get("pairs") else None}


def _play_facts(found: DeckFindings) -> dict[str, Any]:
    run, whole, by_bot = found.run, found.whole.paired(), found.whole.paired("bots")
    return entry(
        players=found.players,
        flags=found.flag_names(None),
        undecided=found.undecided(None),
        findings=[
            entry(
                flag=flag.name,
                card=flag.component and flag.component.name,
                check=flag.check,
                **({"second_opinion": flag.second_opinion} if flag.second_opinion else {}),
                sentence=flag_sentence(flag, found),
            )
            for flag in found.flags
        ],
        cards=[_card_facts(card, found) for card in found.components],
        bots=[
            entry(name=name, games=rate.games, win_rate=rate)
            for name, rate in zip(found.names, by_bot.rates("bots"), strict=True)
        ],
        seats=[entry(seat=seat, games=rate.games, win_rate=rate) for seat, rate in enumerate(whole.rates("seats"))],
        strategy_spread=by_bot.spread("bots"),
        seat_spread=whole.spread("seats"),
        mean_rounds=whole.mean("rounds"),
        mean_margin=whole.mean("margin"),
        **({"half_time_leader_wins": found.half_time} if found.half_time else {}),
        endings=[entry(ending=name, rate=rate) for name, rate in zip(run.game.endings, whole.endings, strict=True)],
        areas=[entry(**area, bot=found.area_bot, games=area["free"].games) for area in found.areas],
        differences=[entry(**each._asdict()) for each in found.differences],
        other_cards=[entry(name=name, swing=each.swing) for name, each in found.other_swings.items()],
        together=_together_facts(found),
        comparisons=found.comparisons,
    )


def _together_facts(found: DeckFindings) -> dict[str, Any] | None:
    if not found.together:
        return None
    flags = list(dict.fromkeys(flag.name for flag, answer in found.together_answers if answer))
    undecided = dict.fromkeys(flag.name for flag, answer in found.together_answers if answer is None)
    facts: dict[str, Any] = {"flags": flags, "undecided": [name for name in undecided if name not in flags]}
    for side, key, names in ("bots", "name", found.names), ("seats", "seat", range(found.players)):
        paired = found.together.paired(side)
        rows = zip(names, paired.rates(side), paired.rate_changes(side, 1), strict=True)
        facts[side] = [
            entry(**{key: name}, games=rate.games, win_rate=rate, effect=effect) for name, rate, effect in rows
        ]
    return facts


def _card_facts(card: Component, found: DeckFindings) -> dict[str, Any]:
    measures = found.of[card]
    swing, effects, by_bot = measures.swing(), measures.effects("seats"), measures.effects("bots").bots
    return entry(
        name=card.name,
        flags=found.flag_names(card),
        undecided=found.undecided(card),
        candidate=card.candidate is not None,
        resolutions=swing.all_tied.games,
        all_tied_rate=swing.all_tied,
        rewarded_rate=swing.rewarded,
        **({"chosen_rate": swing.chosen} if swing.chosen else {}),
        swing=swing.swing,
        swing_corrected_ci=measures.swing(found.alpha).swing.interval,
        reward_effect=swing.reward,
        penalty_effect=swing.penalty,
        games=effects.rounds.games,
        rounds_effect=effects.rounds,
        bots=[entry(name=name, effect=effect) for name, effect in zip(found.names, by_bot, strict=True)],
        seats=[entry(seat=seat, effect=effect) for seat, effect in enumerate(effects.seats)],
    )
