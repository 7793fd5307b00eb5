"""A balance run's report: its first screen, and then its details, tables, plots and method."""

from dataclasses import replace

from bigday_sim.present.changes import what_changes
from bigday_sim.present.document import Document, in_words, listed, player_count, points, sentence
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.findings import Findings
from bigday_sim.studies.balance.plots import plots_at
from bigday_sim.studies.balance.tables import new_cards_table, rules_that_differ, tables_at
from bigday_sim.studies.common.result import footnote_for, new_document
from bigday_sim.studies.mending import words as mending_words
from bigday_sim.studies.verdict.findings import Verdict
from bigday_sim.studies.verdict.grid import grid
from bigday_sim.studies.verdict.words import Narrator, method, play_name, sample_of

MOST_PAIRS = 3


def report(run: Manifest, findings: Findings) -> Document:
    verdict = findings.verdict
    narrator = Narrator.of(run, verdict)
    lines = [*_comparison(verdict), *narrator.first_screen(), *_pairs(findings), *_fixes(findings)]
    document = new_document(run, "balance", sample_of(verdict), lines)
    document.details = [*map(narrator.in_full, narrator.all_raised()), *_idle_areas(verdict)] or ["No flag was raised."]
    document.opening = grid(verdict, run) if verdict.cards else None
    document.tables = [rules_that_differ(run), new_cards_table(run)]
    if findings.mending:
        document.tables += [mending_words.changes_table(findings.mending), mending_words.stale_table(findings.mending)]
    for table in verdict.tables:
        tail, suffix = (f", at {player_count(table.players)}", f"_{table.players}") if verdict.tables[1:] else ("", "")
        for each in tables_at(run, findings, table):
            document.tables.append(replace(each, title=each.title + tail, in_terminal=each.in_terminal and not tail))
        footnote = footnote_for(run, sample_of(verdict.at(table)))
        document.plots += [replace(plot, name=plot.name + suffix) for plot in plots_at(run, table, footnote, tail)]
    document.tables = [table for table in document.tables if table.rows]
    document.method = method(run, verdict)
    return document


def _comparison(verdict: Verdict) -> list[str]:
    return [
        sentence(f"{_at(verdict, table.players)}from the other rules to these, {what_changes(table.lead.against)}")
        for table in verdict.tables
        if table.lead.against
    ]


def _pairs(findings: Findings) -> list[str]:
    if findings.pairs is None:
        return []
    return [
        sentence(
            f"{_at(findings.verdict, pair.players)}{listed(pair.cards)} act on each other: together they "
            f"move the wins of {in_words(pair.on)} by {points(pair.interaction)} percentage points more than apart"
        )
        for pair in sorted(findings.pairs, key=lambda pair: -abs(pair.interaction.value))[:MOST_PAIRS]
    ] or ["No two cards clearly act on each other."]


def _fixes(findings: Findings) -> list[str]:
    if mending := findings.mending:
        lines = mending_words.summary(mending, lead="Fix for ")
        return [*lines, f"To apply them: {mending_words.to_apply(mending.edits)}"] if mending.edits else lines
    by_card = {(fix.card, fix.players): fix for fix in findings.fixes or () if fix.confirmed}
    return [f"Fix for {fix.card or 'the game'}: {listed(fix.set_flags)}." for fix in by_card.values()]


def _idle_areas(verdict: Verdict) -> list[str]:
    return [
        f"In {play_name(table.lead)} at {player_count(table.players)}, avoiding the {area.name} clearly helps: it adds "
        f"{points(area.change.negated())} percentage points."
        for table in verdict.tables
        for area in table.lead.areas
        if area.is_clear and area.change.value < 0
    ]


def _at(verdict: Verdict, players: int) -> str:
    return f"at {player_count(players)}, " if len(verdict.tables) > 1 else ""
