"""A balance run's report: its verdict, tables, plots and method."""

from collections.abc import Sequence
from dataclasses import replace

from bigday_sim.present.document import Document, Table, listed, player_count
from bigday_sim.rules.toml_text import inline
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.findings import STRONG, Findings, Part, games_for
from bigday_sim.studies.balance.plots import deck_plots, roster_plots
from bigday_sim.studies.balance.roster import RosterFindings
from bigday_sim.studies.balance.sentences import play_name, verdict
from bigday_sim.studies.balance.tables import changed_rules_table, deck_tables, grid, tier_list
from bigday_sim.studies.common.result import footnote_for, new_document


def report(run: Manifest, tables: Sequence[Findings]) -> Document:
    document = new_document(run, "balance", _sample(run, tables), [])
    for found in tables:
        lead, tail = (f"At {found.players} players: ", f", at {found.players} players") if tables[1:] else ("", "")
        document.verdict += [lead + sentence for sentence in verdict(found)]
        footnote = footnote_for(run, _sample(run, [found]))
        if isinstance(found, RosterFindings):
            document.tables, document.plots = [tier_list(found)], roster_plots(found, footnote)
        elif isinstance(found, DeckFindings):
            shown = (table for table in deck_tables(found) if table.rows)
            document.tables += [
                replace(each, title=each.title + tail, in_terminal=each.in_terminal and not tail) for each in shown
            ]
            suffix = f"_{found.players}" if tables[1:] else ""
            document.plots += [replace(plot, name=plot.name + suffix) for plot in deck_plots(found, footnote, tail)]
    decks = [found for found in tables if isinstance(found, DeckFindings)]
    if decks[1:] and decks[0].components:
        document.opening = grid(decks)
    if decks and (changed := changed_rules_table(run)).rows:
        document.tables.insert(0, changed)
    if cards := [[c["name"], run.meanings.get(c["name"]) or inline(c)] for c in run.settings.get("candidates", ())]:
        note = "Each is tried alone in the deck. The game as a whole is judged without them; --replace swaps one in."
        document.tables.append(Table("New cards", ["card", "what it does"], cards, note, (0, 1)))
    document.method = _method(run, tables[0])
    return document


def _sample(run: Manifest, tables: Sequence[Findings]) -> str:
    if "roster" in run.settings:
        return f"{run.games:,} games, one on one"
    strong = games_for(Part("effects", 0, check=STRONG), run)
    other = f" ({strong:,} in strong play)" * bool(run.options.get("strong") and strong != run.games)
    counts = [*(str(each.players) for each in tables[:-1]), player_count(tables[-1].players)]
    return f"{run.games:,} games{other} for each version at {listed(counts)}"


def _method(run: Manifest, found: Findings) -> list[str]:
    sentences, check = (
        [f"The verdict rests on {listed(found.bots)}. No strong bot checked it."],
        run.settings.get("check"),
    )
    if isinstance(found, DeckFindings) and found.strong:
        styles = found.strong.bots[:-1]
        strategies = f", and for strategies {listed(styles)} play against it" * bool(styles)
        sentences = [
            f"In strong play {check} has every seat{strategies}.",
            f"{play_name(found).capitalize()} is {listed(found.bots)}.",
        ]
        sentences += ["Each fix was confirmed on its own, and not together with the others."] * (
            len({tuple(fix["set"]) for fix in run.found["fixes"]}) > 1
        )
        sentences += [
            "Both sides of a comparison play with the same learned weights. Intervals cover the luck of the dice, and "
            "not that of learning."
        ] * bool(styles or run.game.swaps_cards)
    elif check:
        sentences = [f"The verdict rests on {listed(found.bots)}. Each flag was tested again with {check}."]
    if isinstance(found, DeckFindings) and found.components:
        moment, other = "the card counts", "doing nothing"
        if run.game.swaps_cards:
            moment, other = "a player is first about to get the card", "swapped for a random other one"
        sentences.append(
            f"To measure a swing, each game is finished twice from the moment that {moment}: once as it was, "
            f"and once with the card {other}. That was done in {games_for(Part('forks', 0), run):,} games."
        )
    sentences.append(
        "A flag is raised only if its whole interval is past the threshold. Those intervals are wider than the ones "
        f"shown, so that luck seldom raises any flag among the {found.comparisons} that were tested."
    )
    return sentences
