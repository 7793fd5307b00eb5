"""A balance run's plots."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bigday_sim.present import plots
from bigday_sim.present.document import Plot, in_percent, in_words, numbered
from bigday_sim.stats.intervals import UNKNOWN
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.tables import card_name
from bigday_sim.studies.verdict.findings import Flag, PlayFindings, Standing, TableFindings
from bigday_sim.studies.verdict.words import play_name, scale_of, swing_note


def plots_at(run: Manifest, table: TableFindings, footnote: str, tail: str) -> Iterator[Plot]:
    """Those of casual play keep the plain names."""
    if table.lead.cards:
        yield _swings(run, table, footnote, tail)
    for play in table.plays if table.players > 1 else ():
        prefix, where = "strong_" if play.is_strong else "", f", in {play_name(play)}{tail}"
        if play.cards:
            yield _effects(play, table.players, f"{prefix}effects", footnote, where)
        yield _win_rates(play, table, f"{prefix}win_rates", footnote, where)


def _swings(run: Manifest, table: TableFindings, footnote: str, tail: str) -> Plot:
    cards, scale = table.lead.by_swing, scale_of(run, table.players)
    panels, lines, flagged = {}, {}, {}
    for play in table.plays:
        meaning, found = f"swing in {play_name(play)}", [play.card(card.name) for card in cards]
        panels[meaning] = [each.swing.swing if each and each.swing else UNKNOWN for each in found]
        flagged[meaning] = [Flag.SWINGY in Standing.of(play.judgements(card.name)).flags for card in cards]
        limit = table.thresholds["swingy"]
        is_any_backwards = any(100 * each.value < -limit / 2 for each in panels[meaning])
        lines[meaning] = [] if scale == 1 else [-limit, limit] if is_any_backwards else [limit]
    if any(card.ignoring for card in cards):
        meaning = "cost of ignoring it"
        panels[meaning] = [card.ignoring.change if card.ignoring else UNKNOWN for card in cards]
        flagged[meaning] = [Flag.MUST_CHASE in Standing.of([card.judgement]).flags for card in cards]
        lines[meaning] = [] if scale == 1 else [100 / table.players - table.thresholds["must_chase"]]
    caption = f"{swing_note(run, table.players)} A dashed line is a limit, and an orange dot is flagged."
    title = f"How much each card matters, in {'points' if scale == 1 else 'percentage points'}{tail}"
    draw = partial(plots.interval_rows, title, footnote, list(map(card_name, cards)), panels, scale, lines, flagged)
    return Plot("swings", caption, draw)


def _effects(play: PlayFindings, players: int, name: str, footnote: str, where: str) -> Plot:
    cards, bots = play.by_swing, numbered(play.bots) if len(play.bots) > 1 else []
    columns = [*bots, *(f"seat {seat}" for seat in range(players))]
    changes = [[*card.changes.bots[: len(bots)], *card.changes.seats] for card in cards if card.changes]
    cells, reach = in_percent([[each.change for each in row] for row in changes])
    flagged = np.array(
        [[any(fault.who == who for fault in card.judgement.faults) for who in columns] for card in cards]
    )
    caption = f"Each win rate with a card, less that without it, to ±{reach:.1f}. A box marks one that is flagged."
    draw = partial(
        plots.heat_map,
        f"Whom each card favours{where}",
        f"Each to ±{reach:.1f}. {footnote}",
        list(map(card_name, cards)),
        list(map(_short, columns)),
        cells,
        0,
        "percentage points of win rate",
        flagged,
    )
    return Plot(name, caption, draw)


def _win_rates(play: PlayFindings, table: TableFindings, name: str, footnote: str, where: str) -> Plot:
    bots = dict(zip(map(_short, numbered(play.bots)), play.game.bots, strict=True))
    seats = {_short(f"seat {seat}"): rate for seat, rate in enumerate(play.game.seats)}
    fair, flagged = 1 / table.players, [_short(fault.who) for fault in play.game.judgement.faults]
    limit = fair + table.thresholds["whole_game"] / 100
    draw = partial(plots.rate_bars, f"Who wins{where}", footnote, [bots, seats], fair, limit, flagged)
    return Plot(name, "Win rates by bot and by seat, with the deck as it is. Orange bars are flagged.", draw)


def _short(name: str) -> str:
    return in_words(name).removeprefix("the ")
