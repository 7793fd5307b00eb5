"""A balance run's plots."""

import numpy as np

from bigday_sim.present.document import Plot, in_percent, seat_name
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.flags import DEAD, FAVOURS_SEAT, FAVOURS_STRATEGY, SWINGY
from bigday_sim.studies.balance.roster import RosterFindings
from bigday_sim.studies.balance.sentences import play_name
from bigday_sim.studies.balance.tables import card_name, swing_note


def roster_plots(found: RosterFindings, footnote: str) -> list[Plot]:
    names, meaning = [each.name for each in found.components], "% of games that the row wins"
    cells, reach = in_percent([[found.matchup(a, b) for b in found.components] for a in found.components])
    leads = {"percentage points above an even 50%": [found.rate(each).less(0.5) for each in found.components]}
    heat_map = f"Match-ups, each to ±{reach:.1f} or better", footnote, names, names, cells, 50, meaning
    limits = {meaning: [found.thresholds.too_weak - 50, found.thresholds.too_strong - 50] for meaning in leads}
    flagged = {meaning: [bool(found.flag_names(each)) for each in found.components] for meaning in leads}
    tiers = "Against the field", footnote, names, leads, 100, limits, flagged
    return [
        Plot("matchups", "How often each row beats each column.", "heat_map", heat_map),
        Plot("tiers", "Win rates against the field.", "interval_rows", tiers),
    ] * bool(names)


def deck_plots(found: DeckFindings, footnote: str, tail: str) -> list[Plot]:
    """Those of the bots that were named keep the plain names."""
    plots = [_swings(found, footnote, tail)] if found.components else []
    for play in found.plays if found.players > 1 else ():
        name, where = "strong_" * play.is_strong, f", in {play_name(play)}" * bool(found.strong) + tail
        plots += [_effects(play, f"{name}effects", footnote, where)] if found.components else []
        plots.append(_win_rates(play, f"{name}win_rates", footnote, where))
    return plots


def _swings(found: DeckFindings, footnote: str, tail: str) -> Plot:
    cards, limits = found.lead.components, found.thresholds
    panels, lines, flagged, first = {}, {}, {}, found.lead.of[cards[0]].swing()
    for play in found.plays:
        meaning = f"swing{f' in {play_name(play)}' * bool(found.strong)}, {'percentage ' * (not first.whole_win)}points"
        panels[meaning] = [play.of[card].swing().swing for card in cards]
        lowest = min(each.low for each in panels[meaning])
        lines[meaning] = [limits.dead, limits.swingy] + [-limits.swingy] * (100 * lowest < -limits.swingy / 2)
        if first.chosen:
            limit = limits.swingy_limit(play.of[cards[0]].swing())
            lines[meaning] = [-limit, limit]
        flagged[meaning] = [bool({DEAD, SWINGY} & set(play.flag_names(card))) for card in cards]
    caption = (
        f"{swing_note(found.run, found.players)} A card should lie between the dashed lines. "
        f"Orange ones are flagged, for their swing or because "
        f"{'they are seldom chosen' if first.chosen else 'all players tie on them too often'}."
    )
    arguments = (
        f"How much each card matters{tail}",
        footnote,
        list(map(card_name, cards)),
        panels,
        first.scale,
        lines,
        flagged,
    )
    return Plot("swings", caption, "interval_rows", arguments)


def _effects(play: DeckFindings, name: str, footnote: str, where: str) -> Plot:
    cards, bots = play.components, play.bots if play.bots[1:] else []
    cells, reach = in_percent(
        [[*play.of[card].effects("bots").bots[: len(bots)], *play.of[card].effects("seats").seats] for card in cards]
    )
    flagged = np.zeros(cells.shape, bool)
    for flag in play.flags:
        if flag.component and flag.who is not None:
            flagged[cards.index(flag.component), flag.who + len(bots) * (flag.name == FAVOURS_SEAT)] = True
    title, columns = f"Whom each card favours{where}", [*bots, *map(seat_name, range(play.players))]
    caption = f"Each win rate with a card, less that without it, to ±{reach:.1f}. A box marks one that is flagged."
    footnote = f"Each to ±{reach:.1f}. {footnote}"
    return Plot(
        name,
        caption,
        "heat_map",
        (title, footnote, list(map(card_name, cards)), columns, cells, 0, "percentage points of win rate", flagged),
    )


def _win_rates(play: DeckFindings, name: str, footnote: str, where: str) -> Plot:
    sides = {FAVOURS_STRATEGY: (play.bots, "bots"), FAVOURS_SEAT: (list(map(seat_name, range(play.players))), "seats")}
    rates = [dict(zip(names, play.whole.paired(side).rates(side), strict=True)) for names, side in sides.values()]
    flagged = [sides[flag.name][0][flag.who or 0] for flag in play.flags if not flag.component]
    fair, caption = 1 / play.players, "Win rates by bot and by seat, with the deck as it is. Orange bars are flagged."
    limit = fair + play.thresholds.whole_game / 100
    return Plot(name, caption, "rate_bars", (f"Who wins{where}", footnote, rates, fair, limit, flagged))
