"""A balance run's tables."""

from collections.abc import Sequence

from bigday_sim.present.document import Table, in_words, listed, number, percent, points, seat_name
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.against import changed_rules
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.findings import Component
from bigday_sim.studies.balance.roster import TIERS, RosterFindings, tier_of
from bigday_sim.studies.balance.sentences import change_text, play_name
from bigday_sim.stats.swings import Swing
from bigday_sim.studies.common.result import estimate_in

SWING = (
    "A card's swing is what it adds to its winner's chance of winning the game plus what it takes from its "
    "loser's, in percentage points."
)


def swing_note(run: Manifest, players: int) -> str:
    if not run.game.swaps_cards:
        return SWING
    what = "score" if run.is_for_points(players) else "chance of winning, in percentage points,"
    swing = f"what it adds to the {what} of whoever gets it, plus what it takes from a rival's"
    return f"A card's swing is {swing}. An average card has 0."


def _signed(swing: Swing, part: str = "swing") -> str:
    return number(getattr(swing, part), swing.scale, "+")


def tier_list(found: RosterFindings) -> Table:
    rows = [
        [" to ".join(dict.fromkeys([tier_of(rate.high), tier_of(rate.low)])), name, f"{rate.games:,}", percent(rate)]
        for name, rate in ((each.name, found.rate(each)) for each in found.components)
    ]
    note = "Tiers start at " + listed([f"{least:.0%} ({tier})" for tier, least in TIERS.items() if least]) + "."
    return Table("Tier list", ["tier", found.run.settings["noun"], "games", "win rate"], rows, note, (0, 1))


def card_name(card: Component) -> str:
    return card.name + " (new)" * (card.candidate is not None)


def grid(tables: Sequence[DeckFindings]) -> Table:
    """Cards by the number of players."""

    def cell(found: DeckFindings, card: Component | None) -> str:
        flags = found.lead.flag_names(card)
        flags += [f"{name} (casual)" for name in found.flag_names(card) if name not in flags]
        flags = flags or ["undecided"] * bool(found.lead.undecided(card))
        return ", ".join([_signed(found.lead.of[card].swing()), *flags] if card else flags or ["in line"])

    cards = sorted(tables[0].components, key=lambda card: (card.candidate is None, card.index, card.candidate))
    rows = [
        [card_name(card) if card else "the game as a whole", *(cell(found, card) for found in tables)]
        for card in (*cards, None)
    ]
    title = f"Each card's swing and flags{' in strong play' * bool(tables[0].strong)}"
    return Table(
        title,
        ["card", *(f"{found.players} players" for found in tables)],
        rows,
        swing_note(tables[0].run, tables[-1].players),
    )


def changed_rules_table(run: Manifest) -> Table:
    rows = [[each["key"], each["other"], each["these"]] for each in changed_rules(run)]
    return Table("The rules that differ", ["rule", "the other rules", "these rules"], rows, "", (0, 1, 2))


def deck_tables(found: DeckFindings) -> list[Table]:
    if found.players == 1:
        return [_cards(found), _both_versions(found), _side_by_side(found.lead, "")]
    tables = [_cards(found), _both_versions(found), _pairs(found), _strategies(found), _whole_game(found)]
    for play in found.plays:
        where, leads = f", in {play_name(play)}" * bool(found.strong), play is found.lead
        tables += [_side_by_side(play, where), _together(play, where), _areas(play, where, leads)]
        tables += [_details(play, where), _effects(play, "bots", where), _effects(play, "seats", where)]
    return tables


def _cards(found: DeckFindings) -> Table:
    rows = []
    for card in found.lead.components:
        swing, flags = found.lead.of[card].swing(), ", ".join(found.lead.flag_names(card))
        swings = [_signed(play.of[card].swing()) for play in found.plays]
        rates = [number(each, 100) if each.games else "not kept" for each in (swing.rewarded, swing.all_tied)]
        rates = [number(swing.chosen, 100) if swing.chosen.games else "no choice"] if swing.chosen else rates
        rows.append([card_name(card) + f": {flags}" * bool(flags), *swings, *rates])
    swings = [f"swing in {play_name(play)}" for play in found.plays] if found.strong else ["swing"]
    if found.run.game.swaps_cards:
        note = f"{swing_note(found.run, found.players)} A card that is chosen as often as chance would have it has 100."
        return Table("Cards, by swing", ["card", *swings, "chosen, %"], rows, note)
    note = f"{SWING} The last two columns are for the times that it counts{', in strong play' * bool(found.strong)}."
    return Table("Cards, by swing", ["card", *swings, "players rewarded, %", "all tie, %"], rows, note)


def _details(play: DeckFindings, where: str) -> Table:
    rows = []
    for card in play.components:
        swing, rounds = play.of[card].swing(), play.of[card].effects("seats").rounds
        rows.append(
            [
                card_name(card),
                *(_signed(swing, part) for part in ("swing", "reward", "penalty")),
                number(rounds, sign="+"),
            ]
        )
    if play.run.game.swaps_cards:
        columns = ["card", "swing", "for whoever gets it", "for each rival", "rounds added"]
        return Table(f"Getting each card{where}", columns, rows, swing_note(play.run, play.players), in_terminal=False)
    note = (
        "What the card does to its winner's and its loser's chance of winning the game, in percentage points. "
        "The loser's chance falls even if the card has no penalty, because a rival was rewarded."
    )
    columns = ["card", "swing", "for its winner", "for its loser", "rounds added"]
    return Table(f"Winning and losing each card{where}", columns, rows, note, in_terminal=False)


def _effects(play: DeckFindings, side: str, where: str) -> Table:
    names = play.bots if side == "bots" else list(map(seat_name, range(play.players)))
    rows = [[card_name(card), *map(points, getattr(play.of[card].effects(side), side))] for card in play.components]
    note = "The win rate with the card less that without it, in percentage points."
    return Table(
        f"Each card's effect on each {side[:-1]}{where}",
        ["card", *names],
        rows * bool(names[1:]),
        note,
        in_terminal=False,
    )


def _areas(play: DeckFindings, where: str, in_terminal: bool) -> Table:
    rows = [
        [each["area"], percent(each["free"]), percent(each["forbidden"]), points(each["cost"])] for each in play.areas
    ]
    note = f"How often {play.area_bot} wins, over {play.areas[0]['free'].games if rows else 0:,} games."
    note += " The cost is in percentage points."
    return Table(
        f"Is each area needed{where}?",
        ["area", "free to use it", "avoiding it", "cost"],
        rows,
        note,
        in_terminal=in_terminal,
    )


def _both_versions(found: DeckFindings) -> Table:
    """With the meaning of each card that is not the same in both."""
    these = {card.name: found.lead.of[card].swing() for card in found.lead.components if card.candidate is None}
    others, meanings = found.lead.other_swings, found.run.options.get("against_meanings", {})
    rows = []
    for name in these | others if "against_meanings" in found.run.options else ():
        texts = meanings.get(name), found.run.meanings.get(name) if name in these else None
        told = [
            f"{label}: {text}" for label, text in zip(("The other rules", "These rules"), texts, strict=True) if text
        ]
        swings = [_signed(each[name]) if name in each else "not in the deck" for each in (others, these)]
        rows.append([name, *swings, " ".join(told) * (texts[0] != texts[1])])
    columns = ["card", "swing, the other rules", "swing, these rules", "where it differs"]
    return Table("The cards of both versions", columns, rows, "", (0, 3))


def _side_by_side(play: DeckFindings, where: str) -> Table:
    rows = [
        [
            f"{in_words(each.measure).removeprefix('the ')} wins" if each.is_rate else each.measure,
            *map(percent if each.is_rate else number, (each.other, each.these)),
            change_text(each),
            "yes" * each.clear,
        ]
        for each in play.differences
    ]
    other = (play.run.settings["against"] or {}).get("source", "")
    note = "A change goes from the other rules to these. For a win rate it is in percentage points."
    return Table(
        f"Side by side with {other}{where}",
        ["measure", "the other rules", "these rules", "change", "clear?"],
        rows,
        note,
    )


def _together(play: DeckFindings, where: str) -> Table:
    rows = []
    for side, names in ("bots", play.bots), ("seats", list(map(seat_name, range(play.players)))):
        if play.together and names[1:]:
            without, with_all = (play.together.paired(side).rates(side, version) for version in (1, 0))
            rows += [[name, percent(a), percent(b)] for name, a, b in zip(names, without, with_all, strict=True)]
    return Table(
        f"All the new cards together{where}", ["who", "wins without them", "wins with them"], rows, in_terminal=False
    )


def _pairs(found: DeckFindings) -> Table:
    rows = [
        [
            listed(pair["cards"]),
            in_words(pair["on"]),
            points(estimate_in(pair, "interaction")),
        ]
        for pair in found.run.found.get("pairs", ())
        if pair["players"] == found.players
    ]
    note = "Their joint effect on a win rate, less their own two effects, in percentage points."
    note += f" It is from fresh games of {play_name(found)}."
    return Table("Pairs of cards that act on each other", ["cards", "whose wins", "extra effect"], rows, note, (0, 1))


def _strategies(found: DeckFindings) -> Table:
    rows = [
        [name, *[play_name(play)] * bool(found.strong), percent(rate)]
        for play in found.plays
        for name, rate in zip(play.bots, play.whole.paired("bots").rates("bots"), strict=True)
        if play.bots[1:]
    ]
    return Table(
        "Strategies", ["bot", *["in"] * bool(found.strong), "wins"], rows, "", (0, 1) if found.strong else (0,)
    )


def _whole_game(found: DeckFindings) -> Table:
    def column(play: DeckFindings) -> dict[str, str]:
        whole = play.whole.paired()
        cells = {f"the {seat_name(seat)} wins": percent(rate) for seat, rate in enumerate(whole.rates("seats"))}
        means = enumerate(whole.points("seats") if whole.has_points else ())
        cells |= {f"the {seat_name(seat)} scores": number(mean) for seat, mean in means}
        cells |= {"the half-time leader wins": percent(play.half_time)} if play.half_time else {}
        cells |= {"winning margin, in points": number(whole.mean("margin")), "rounds": number(whole.mean("rounds"))}
        return cells | {
            f"ends: {name}": percent(rate) for name, rate in zip(play.run.game.endings, whole.endings, strict=True)
        }

    columns = [column(play) for play in found.plays]
    rows = [[name, *(each[name] for each in columns)] for name in columns[0]]
    return Table(
        "The game as a whole", ["measure", *(map(play_name, found.plays) if found.strong else ["value"])], rows
    )
