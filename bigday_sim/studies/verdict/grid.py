"""A whole verdict in one table."""

from bigday_sim.present.document import Table, number, player_count
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.verdict.findings import TableFindings, Verdict
from bigday_sim.studies.verdict.words import in_brief, play_name, scale_of, swing_note


def grid(verdict: Verdict, run: Manifest, title: str = "The verdict") -> Table:
    """Cards by the number of players."""

    def cell(table: TableFindings, name: str | None) -> str:
        words = in_brief(verdict.at(table).standing(name))
        if name is None:
            return words
        if not (card := table.lead.card(name)):
            return "left out"
        if not (card.swing and card.swing.swing.games):
            return words
        return f"{words} ({number(card.swing.swing, scale_of(run, table.players), '+')})"

    rows = [
        [name or "the game as a whole", *(cell(table, name) for table in verdict.tables)]
        for name in (*verdict.cards, None)
    ]
    columns = ["card", *(player_count(table.players) for table in verdict.tables)]
    last = verdict.tables[-1]
    note = f"In brackets is each card's swing in {play_name(last.lead)}. {swing_note(run, last.players)}"
    return Table(title, columns, rows, note, text_columns=range(len(columns)))
