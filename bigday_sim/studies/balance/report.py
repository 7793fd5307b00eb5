"""A balance run's result in tables and plots."""

from collections.abc import Sequence
from dataclasses import replace

from bigday_sim.report.document import Document, Plot, Table, in_percent, listed, number, percent, points
from bigday_sim.rules.toml_text import inline
from bigday_sim.runs.manifest import Manifest
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.findings import Component, Findings, Part, games_for
from bigday_sim.studies.balance.roster import TIERS, RosterFindings, tier_of
from bigday_sim.studies.balance.sentences import change_text, verdict
from bigday_sim.studies.common.effects import half_time_leader
from bigday_sim.studies.common.result import footnote_for, new_document


def report(run: Manifest, tables: Sequence[Findings]) -> Document:
    def sample(players: Sequence[Findings]) -> str:
        if "roster" in run.settings:
            return f"{run.games:,} games, one on one"
        return f"{run.games:,} games for each version at {listed([str(each.players) for each in players])} players"

    document = new_document(run, "balance", sample(tables), [])
    for found in tables:
        lead, tail = (f"At {found.players} players: ", f", at {found.players} players") if tables[1:] else ("", "")
        document.verdict += [lead + sentence for sentence in verdict(found)]
        footnote = footnote_for(run, sample([found]))
        if isinstance(found, RosterFindings):
            document.tables, document.plots = [_tier_list(found)], _roster_plots(found, footnote)
        elif isinstance(found, DeckFindings):
            document.tables += [replace(table, title=table.title + tail) for table in _tables(found) if table.rows]
            suffix = f"_{found.players}" if tables[1:] else ""
            document.plots += [replace(plot, name=plot.name + suffix) for plot in _plots(found, footnote, tail)]
    if cards := [[c["name"], run.meanings.get(c["name"]) or inline(c)] for c in run.settings.get("candidates", ())]:
        note = "Each is tried alone in the deck. The game as a whole is judged without them; --replace swaps one in."
        document.tables.append(Table("Candidate cards", ["card", "what it does"], cards, note, (0, 1)))
    checked = "No strong bot checked it."
    if check := run.settings.get("check"):
        checked = f"Flags are tested again with {check}, on up to {run.settings['check_games']:,} fresh games each."
    document.notes[:0] = [
        f"The verdict rests on {listed(tables[0].bots)}. {checked}",
        f"A flag needs its whole interval, corrected for {tables[0].comparisons} comparisons, to clear its threshold.",
    ]
    return document


def _tier_list(found: RosterFindings) -> Table:
    rows = [
        [" to ".join(dict.fromkeys([tier_of(rate.high), tier_of(rate.low)])), name, f"{rate.games:,}", percent(rate)]
        for name, rate in ((each.name, found.rate(each)) for each in found.components)
    ]
    note = "Tiers start at " + listed([f"{least:.0%} ({tier})" for tier, least in TIERS.items() if least]) + "."
    return Table("Tier list", ["tier", found.run.settings["noun"], "games", "win rate"], rows, note, (0, 1))


def _roster_plots(found: RosterFindings, footnote: str) -> list[Plot]:
    names, meaning = [each.name for each in found.components], "% of games that the row wins"
    cells, reach = in_percent([[found.matchup(a, b) for b in found.components] for a in found.components])
    leads = {"points above an even 50%": [found.rate(each).less(0.5) for each in found.components]}
    heat_map = f"Match-ups, each to ±{reach:.1f} or better", footnote, names, names, cells, 50, meaning
    tiers = "Against the field", footnote, names, leads, 100
    return [
        Plot("matchups", "How often each row beats each column.", "heat_map", heat_map),
        Plot("tiers", "Win rates against the field.", "interval_rows", tiers),
    ] * bool(names)


def _name(card: Component) -> str:
    return card.name + " (new)" * (card.candidate is not None)


def _tables(found: DeckFindings) -> list[Table]:
    seats = [f"seat {seat}" for seat in range(found.players)]
    note = "Win rate with the card less that without, in points."
    by_bot = [[_name(card), *map(points, found.effects(card).bots)] for card in found.components]
    by_seat = [[_name(card), *map(points, found.effects(card).seats)] for card in found.components]
    areas = [[a["area"], percent(a["free"]), percent(a["forbidden"]), points(a["cost"])] for a in found.areas]
    area_games = found.areas[0]["free"].games if areas else 0
    area_note = f"The win rate of {found.run.settings['area_bot']} over {area_games:,} games."
    area_note += " An area that costs nothing is one that this bot does not need."
    return [
        _cards(found),
        _side_by_side(found),
        Table("Each card's effect on each bot", ["card", *found.bots], by_bot, note, in_terminal=False),
        Table("Each card's effect on each seat", ["card", *seats], by_seat, note, in_terminal=False),
        _whole_game(found, seats),
        Table("Is each area needed?", ["area", "free", "forbidden it", "cost"], areas, area_note),
    ]


def _cards(found: DeckFindings) -> Table:
    rows = []
    for card in found.components:
        swing, rounds = found.swing(card), found.effects(card).rounds
        figures = *map(points, (swing.swing, swing.reward, swing.penalty)), number(swing.all_tied, 100)
        flags = ", ".join(found.flag_names(card))
        rows.append([_name(card) + f": {flags}" * bool(flags), *figures, number(rounds, sign="+")])
    note = (
        "Reward and penalty are what each causes to a player's chance of winning, in points; swing is their "
        f"difference, from forks of {games_for(Part('forks', found.players), found.run):,} games. "
        "Rounds is what the card adds to the game's length."
    )
    return Table("Cards, by swing", ["card", "swing", "reward", "penalty", "all tie, %", "rounds"], rows, note)


def _side_by_side(found: DeckFindings) -> Table:
    rows = [
        [
            each.measure,
            *map(percent if each.is_rate else number, (each.these, each.other)),
            change_text(each),
            "yes" * each.clear,
        ]
        for each in found.differences
    ]
    other = (found.run.settings["against"] or {}).get("source", "")
    return Table(f"Side by side with {other}", ["measure", "these rules", "the other", "change", "clear?"], rows)


def _whole_game(found: DeckFindings, seats: list[str]) -> Table:
    whole, run = found.whole, found.run
    rates = zip([*found.bots, *seats], [*whole.rates("bots"), *whole.rates("seats")], strict=True)
    rows = [[f"{name} wins", percent(rate)] for name, rate in rates]
    rows.append(["best strategy less worst, in points", number(whole.spread("bots"), 100)])
    if run.settings["has_cards"]:
        rows.append(["the half-time leader wins", percent(half_time_leader(found.fetch(Part("forks", found.players))))])
    rows += [["winning margin", number(whole.mean("margin"))], ["rounds", number(whole.mean("rounds"))]]
    rows += [[f"ends: {name}", percent(rate)] for name, rate in zip(run.game.endings, whole.endings, strict=True)]
    return Table("The game as a whole", ["measure", "value"], rows)


def _plots(found: DeckFindings, footnote: str, tail: str) -> list[Plot]:
    names, seats = [_name(card) for card in found.components], [f"seat {seat}" for seat in range(found.players)]
    swings, effects = (
        [found.swing(card) for card in found.components],
        [found.effects(card) for card in found.components],
    )
    panels = {
        "swing, in points": [each.swing for each in swings],
        "reward's effect": [each.reward for each in swings],
        "penalty's effect": [each.penalty for each in swings],
    }
    cells, reach = in_percent([[*each.bots, *each.seats] for each in effects])
    rates = [
        dict(zip(found.bots, found.whole.rates("bots"), strict=True)),
        dict(zip(seats, found.whole.rates("seats"), strict=True)),
    ]
    favours, columns = f"Whom each card favours{tail}, each to ±{reach:.1f}", [*found.bots, *seats]
    plots = [
        Plot(
            "swings",
            "What winning and losing each card causes to a player's chance of winning the game.",
            "interval_rows",
            (f"What each card causes{tail}", footnote, names, panels, 100),
        ),
        Plot(
            "effects",
            "Each bot's and each seat's win rate with a card, less that without it.",
            "heat_map",
            (favours, footnote, names, columns, cells, 0, "points of win rate"),
        ),
        Plot(
            "win_rates",
            "Win rates by bot and by seat, with the deck as it is.",
            "rate_bars",
            (f"Who wins{tail}", footnote, rates, 1 / found.players),
        ),
    ]
    return plots if names else plots[2:]
