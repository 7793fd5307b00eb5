"""A balance run's tables."""

from collections.abc import Iterator

from bigday_sim.present.changes import figure, side_by_side
from bigday_sim.present.document import Table, in_words, listed, number, numbered, percent, points, seat_name
from bigday_sim.rules.toml_text import inline
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.facts import changed_rules
from bigday_sim.studies.balance.findings import Findings
from bigday_sim.studies.verdict.findings import CardFindings, PlayFindings, TableFindings
from bigday_sim.studies.verdict.words import play_name, scale_of, swing_note


def card_name(card: CardFindings) -> str:
    return f"{card.name} (new)" if card.is_new else card.name


def rules_that_differ(run: Manifest) -> Table:
    rows = [[each["key"], each["other"], each["these"]] for each in changed_rules(run)]
    return Table("The rules that differ", ["rule", "the other rules", "these rules"], rows, text_columns=range(3))


def new_cards_table(run: Manifest) -> Table:
    rows = [[card["name"], run.meanings.get(card["name"]) or inline(card)] for card in run.request["candidates"]]
    return Table("New cards", ["card", "what it does"], rows, "Each is judged alone, added to the deck.", range(2))


def tables_at(run: Manifest, findings: Findings, table: TableFindings) -> Iterator[Table]:
    yield _cards(run, table)
    yield _both_versions(run, findings, table)
    yield _pairs(findings, table.players)
    if table.players > 1:
        yield _strategies(table)
    yield _whole_game(run, table)
    for play in table.plays:
        where, leads = f", in {play_name(play)}", play is table.lead
        if play.against:
            title = f"Side by side with {run.request['against']['source']}{where}"
            yield side_by_side(title, play.against, "the other rules", "these rules", leads)
        if play.together_changes:
            yield side_by_side(
                f"All the new cards together{where}", play.together_changes, "without", "with them", False
            )
        yield _areas(play, where, leads)
        yield _winning_and_losing(run, play, scale_of(run, table.players), where)
        if table.players > 1:
            yield _effects_on_wins(play, table.players, where)
        yield _effects_on_the_game(play, where)


def _known(estimate: Estimate, scale: float, sign: str = "") -> str:
    return number(estimate, scale, sign) if estimate.games else ""


def _cards(run: Manifest, table: TableFindings) -> Table:
    rows, scale = [], scale_of(run, table.players)
    for card in table.lead.by_swing:
        swings = [found.swing for play in table.plays if (found := play.card(card.name)) and found.swing]
        cost = _known(card.ignoring.change, scale, "+") if card.ignoring else ""
        rows.append(
            [card_name(card), *(_known(each.swing, scale, "+") for each in swings), cost, f"{swings[0].swing.games:,}"]
        )
    columns = ["card", *(f"swing in {play_name(play)}" for play in table.plays), "cost of ignoring it", "times counted"]
    note = f"{swing_note(run, table.players)} The cost is what one seat loses by playing as if the card were not there."
    return Table("Cards, by swing", columns, rows, note)


def _winning_and_losing(run: Manifest, play: PlayFindings, scale: float, where: str) -> Table:
    is_swapped, rows = run.game.card_verb is not None, []
    for card in play.by_swing:
        assert card.swing
        effects = card.swing.for_winner, card.swing.for_loser
        rates = [card.swing.chosen] if is_swapped else [card.swing.rewarded, card.swing.all_tied]
        rows.append(
            [card_name(card), *(_known(each, scale, "+") for each in effects), *(_known(each, 100) for each in rates)]
        )
    if is_swapped:
        columns = ["card", "for whoever gets it", "for each rival", "chosen, %"]
        note = "A card that is chosen as often as chance would have it has 100."
    else:
        columns = ["card", "for its winner", "for its loser", "players rewarded, %", "all tie, %"]
        note = "The loser's chance falls even if the card has no penalty, because a rival was rewarded."
    return Table(f"Winning and losing each card{where}", columns, rows, note, in_terminal=False)


def _effects_on_wins(play: PlayFindings, players: int, where: str) -> Table:
    bots = list(map(in_words, numbered(play.bots))) if len(play.bots) > 1 else []
    rows = [
        [card_name(card), *(points(each.change) for each in (*card.changes.bots[: len(bots)], *card.changes.seats))]
        for card in play.by_swing
        if card.changes
    ]
    note = "The win rate with the card less that without it, in percentage points."
    return Table(
        f"Whom each card favours{where}",
        ["card", *bots, *map(seat_name, range(players))],
        rows,
        note,
        in_terminal=False,
    )


def _effects_on_the_game(play: PlayFindings, where: str) -> Table:
    changes = {
        card_name(card): [each.rounds, *each.score, *each.areas] for card in play.by_swing if (each := card.changes)
    }
    rows = [[name, *(number(each.change, sign="+") for each in found)] for name, found in changes.items()]
    columns = ["card", *(each.name for each in next(iter(changes.values()), ()))]
    return Table(f"What each card changes{where}", columns, rows, "With the card, less without it.", in_terminal=False)


def _areas(play: PlayFindings, where: str, in_terminal: bool) -> Table:
    rows = [[a.name, figure(a.after, a.is_rate), figure(a.before, a.is_rate), points(a.change)] for a in play.areas]
    games = play.areas[0].after.games if rows else 0
    note = f"How often {play.area_bot} wins, over {games:,} games. The cost is in percentage points."
    columns = ["area", "free to use it", "avoiding it", "cost"]
    return Table(f"What each area is worth{where}", columns, rows, note, in_terminal=in_terminal)


def _both_versions(run: Manifest, findings: Findings, table: TableFindings) -> Table:
    """With the meaning of each card that is not the same in both."""
    these = {card.name: card.swing.swing for card in table.lead.by_swing if card.swing and not card.is_new}
    others, scale, rows = table.lead.other_swings, scale_of(run, table.players), []
    for name in these | others if others else ():
        texts = {
            "The other rules": findings.other_meanings.get(name),
            "These rules": name in these and run.meanings.get(name),
        }
        told = [f"{label}: {text}" for label, text in texts.items() if text] if len(set(texts.values())) > 1 else []
        swings = [number(each[name], scale, "+") if name in each else "not in the deck" for each in (others, these)]
        rows.append([name, *swings, " ".join(told)])
    columns = ["card", "swing, the other rules", "swing, these rules", "where it differs"]
    return Table("The cards of both versions", columns, rows, text_columns=(0, 3))


def _pairs(findings: Findings, players: int) -> Table:
    pairs = [pair for pair in findings.pairs or () if pair.players == players]
    rows = [
        [listed(pair.cards), in_words(pair.on), points(pair.interaction), f"{pair.interaction.games:,}"]
        for pair in pairs
    ]
    note = "Their joint effect on a win rate, less their own two effects, in percentage points, in casual play."
    return Table(
        "Pairs of cards that act on each other", ["cards", "whose wins", "extra effect", "games"], rows, note, (0, 1)
    )


def _strategies(table: TableFindings) -> Table:
    rows = [
        [in_words(name), play_name(play), percent(rate), f"{rate.games:,}"]
        for play in table.plays
        if len(play.bots) > 1
        for name, rate in zip(numbered(play.bots), play.game.bots, strict=True)
    ]
    return Table("Strategies", ["bot", "in", "wins", "games"], rows, text_columns=(0, 1))


def _whole_game(run: Manifest, table: TableFindings) -> Table:
    def column(play: PlayFindings) -> dict[str, str]:
        game = play.game
        cells: dict[str, str] = {}
        if table.players > 1:
            cells |= {f"the {seat_name(seat)} wins": percent(rate) for seat, rate in enumerate(game.seats)}
            cells["winning margin, in points"] = number(game.margin)
        cells |= {f"the {seat_name(seat)} scores": number(mean) for seat, mean in enumerate(game.seat_scores)}
        if game.half_time:
            cells["the half-time leader wins"] = percent(game.half_time)
        cells |= {f"ends: {name}": percent(rate) for name, rate in zip(run.game.endings, game.endings, strict=True)}
        return cells | {"rounds": number(game.rounds), "games": f"{game.rounds.games:,}"}

    columns = [column(play) for play in table.plays]
    rows = [[name, *(each.get(name, "") for each in columns)] for name in columns[0]]
    return Table("The game as a whole", ["measure", *map(play_name, table.plays)], rows)
