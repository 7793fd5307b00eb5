"""A balance run's findings as JSON. The outer figures are casual play's, and the outer flags are of both kinds."""

from collections.abc import Iterator, Mapping
from typing import Any

from bigday_sim.rules.toml_text import inline
from bigday_sim.stats.intervals import UNKNOWN
from bigday_sim.stats.paired import Changes
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.findings import Findings
from bigday_sim.studies.common.result import change_entry, entry
from bigday_sim.studies.verdict.arguments import StoredRequest
from bigday_sim.studies.verdict.findings import CardFindings, Flag, PlayFindings, Standing, TableFindings, Verdict
from bigday_sim.studies.verdict.words import Narrator, Raised


def table_facts(run: Manifest, findings: Findings, table: TableFindings, standings: Verdict) -> dict[str, Any]:
    """The figures at one table size. Its outer flags are those of `standings`."""
    facts = _play_facts(run, table, table.casual) | vars(standings.standing(None))
    for card in facts["cards"]:
        card |= vars(standings.standing(card["name"])) | _restricted_play(table.lead.card(card["name"]))
    raised = Narrator.of(run, standings).all_raised()
    in_casual_play = {(each.card, each.fault.flag) for each in raised if not each.play.is_strong}
    shown = [each for each in raised if not each.play.is_strong]
    shown += [each for each in raised if each.play.is_strong and (each.card, each.fault.flag) not in in_casual_play]
    if table.casual.together_changes:
        facts["together"] |= vars(Standing.of([play.together for play in table.plays if play.together]))
    pairs = [
        entry(
            players=pair.players,
            cards=pair.cards,
            on=pair.on,
            interaction=pair.interaction,
            games=pair.interaction.games,
        )
        for pair in findings.pairs or ()
        if pair.players == table.players
    ]
    fixes = [vars(fix) | {"set": fix.set_flags} for fix in findings.fixes or () if fix.players == table.players]
    judges = [each.judge for each in standings.tables if each.judge]
    return facts | {
        "sound": standings.is_sound,
        "judge": {"bot": judges[0].bot, "trusted": all(each.is_trusted for each in judges)} if judges else None,
        "findings": [_finding(run, each) for each in shown if each.table is table],
        "thresholds": table.thresholds,
        "changed_rules": changed_rules(run),
        "strong": _play_facts(run, table, table.strong) if table.strong else None,
        "fixes": None if findings.fixes is None else fixes,
        "pairs": None if findings.pairs is None else pairs,
    }


def _play_facts(run: Manifest, table: TableFindings, play: PlayFindings) -> dict[str, Any]:
    game, raised = play.game, Narrator.of(run, Verdict([table])).all_raised()
    has_strategies = len(play.bots) > 1 or not play.is_strong
    facts = entry(
        players=table.players,
        games=game.rounds.games,
        **vars(Standing.of([game.judgement])),
        findings=[_finding(run, each) for each in raised if each.play is play],
        cards=[_card_facts(run, card) for card in play.by_swing],
        bots=[
            entry(name=name, games=rate.games, win_rate=rate) for name, rate in zip(play.bots, game.bots, strict=True)
        ],
        seats=[entry(seat=seat, games=rate.games, win_rate=rate) for seat, rate in enumerate(game.seats)],
        strategy_spread=game.strategy_spread,
        seat_spread=game.seat_spread,
        mean_rounds=game.rounds,
        mean_margin=game.margin,
        endings=[entry(ending=name, rate=rate) for name, rate in zip(run.game.endings, game.endings, strict=True)],
        areas=[
            entry(area=a.name, free=a.after, forbidden=a.before, cost=a.change, bot=play.area_bot, games=a.after.games)
            for a in play.areas
        ],
        differences=[change_entry(each) for each in play.against or () if has_strategies or each.name not in play.bots],
        other_cards=[entry(name=name, swing=swing) for name, swing in play.other_swings.items()],
        together=None,
    )
    if game.half_time:
        facts |= entry(half_time_leader_wins=game.half_time)
    if play.together and play.together_changes:
        facts["together"] = vars(Standing.of([play.together])) | _effects(play.together_changes, with_rates=True)
    return facts


def _finding(run: Manifest, raised: Raised) -> dict[str, Any]:
    fault, sentence = raised.fault, Narrator.of(run, Verdict([raised.table])).in_full(raised)
    return entry(flag=fault.flag, card=raised.card, check=_check(raised), figure=fault.figure, sentence=sentence)


def _check(raised: Raised) -> str:
    """What strong play says of a flag of casual play."""
    strong, flag = raised.table.strong, raised.fault.flag
    if raised.play.is_strong or not strong or flag is Flag.FAVOURS_STRATEGY:
        return "not tested"
    standing = Standing.of(strong.judgements(raised.card))
    return "held" if flag in standing.flags else "could not be told" if flag in standing.undecided else "failed"


def _card_facts(run: Manifest, card: CardFindings) -> dict[str, Any]:
    swing, changes = card.swing, card.changes
    assert swing and changes
    facts = entry(
        name=card.name,
        **vars(Standing.of([card.judgement])),
        candidate=card.is_new,
        resolutions=swing.all_tied.games,
        all_tied_rate=swing.all_tied,
        rewarded_rate=swing.rewarded,
        swing=swing.swing,
        reward_effect=swing.for_winner,
        penalty_effect=swing.for_loser,
        games=changes.rounds.change.games,
        rounds_effect=changes.rounds.change,
        **_restricted_play(card),
        **_effects(changes),
    )
    return facts if run.game.card_verb is None else facts | entry(chosen_rate=swing.chosen)


def _restricted_play(card: CardFindings | None) -> dict[str, Any]:
    cost, holding = (card.ignoring, card.holding) if card else (None, None)
    return entry(ignoring_cost=cost.change if cost else UNKNOWN, holder_win_rate=holding.after if holding else UNKNOWN)


def _effects(changes: Changes, with_rates: bool = False) -> dict[str, Any]:
    def figures(each: Any) -> dict[str, Any]:
        return (
            entry(games=each.after.games, win_rate=each.after, effect=each.change)
            if with_rates
            else entry(effect=each.change)
        )

    return {
        "bots": [{"name": each.name.partition(" #")[0]} | figures(each) for each in changes.bots],
        "seats": [{"seat": seat} | figures(each) for seat, each in enumerate(changes.seats)],
    }


def changed_rules(run: Manifest) -> list[dict[str, str]]:
    """With `--against`: each key whose value differs, with its value in `these` rules and in the `other`."""
    request = StoredRequest.model_validate(run.request)
    if not request.against:
        return []
    these = run.rules | {"cards": request.deck} if "cards" in run.rules else run.rules
    found = _differences("", these, request.against.rules)
    return [{"key": key, "these": _shown(mine), "other": _shown(theirs)} for key, mine, theirs in found]


def _differences(path: str, these: Any, other: Any) -> Iterator[tuple[str, Any, Any]]:
    if path == "cards":
        these, other = ({card["name"]: card for card in cards if card["copies"]} for cards in (these, other))
    if isinstance(these, Mapping) and isinstance(other, Mapping):
        for key in {**these, **other}:
            yield from _differences(f"{path}.{key}".lstrip("."), these.get(key), other.get(key))
    elif these != other:
        yield path, these, other


def _shown(value: Any) -> str:
    if value is None:  # a key that has its default value may be left out of stored rules
        return "not set"
    return "in the deck" if isinstance(value, Mapping) and "name" in value else inline(value)
