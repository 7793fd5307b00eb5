import csv
import re
from html import escape
from pathlib import Path

import pytest
from matplotlib.text import Text

import bigday_sim
from bigday_sim import balance, load_rules, tournament
from bigday_sim.present.style import as_png, colours

NAMES = ["<script>", "=SUM(A1)", "[red]", "$5 or $10", r"$\frac$"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    deck = [{"name": name, "measure": "money"} for name in NAMES]
    return balance(changes={"cards": deck}, games=1000, check=False, out=folder), folder


def test_names_stay_text_in_the_page_which_needs_no_other_file(awkward):
    result, folder = awkward
    page = (folder / "report.html").read_text(encoding="utf-8")
    for html in page, result._repr_html_():
        assert "<script" not in html and all(escape(name) in html for name in NAMES)
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="([^"]*)"', page))
    rest = page.partition("</table>")[2]  # the grid of cards opens the page
    order = [rest.index(mark) for mark in ('class="verdict"', "<img", "<table", "The rules used", "bigday-sim balance")]
    assert order == sorted(order) and "reconstruction" in page


def test_names_stay_text_in_the_terminal_and_in_csv(awkward, cli):
    shown = cli("report", awkward[1], "--export", "cards.csv").out
    assert all(name in shown for name in NAMES)
    with Path("cards.csv").open(encoding="utf-8-sig") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {name.replace("=", "'=") for name in NAMES}


def test_names_stay_text_in_plots(awkward):
    figure = awkward[0].plot("swings")
    as_png(figure)
    drawn = dict(text._preprocess_math(text.get_text()) for text in figure.findobj(Text))
    assert [drawn[name] for name in NAMES] == [False] * len(NAMES)


def test_names_stay_text_in_rules_and_positions():
    rules = load_rules(changes={"cards": [{"name": "<script>", "measure": "dj"}]})
    view = bigday_sim.Batch(1, rules=rules).view(0)
    assert all("&lt;script&gt;" in html and "<script" not in html for html in (rules._repr_html_(), view._repr_html_()))


def test_a_bots_name_stays_text_in_exported_rows():
    def bot(view, rng):
        return view.moves[0]

    bot.__name__ = "=1+1"
    tournament(bot, "random", games=2, jobs=1, out="run").export("rows.csv")
    assert '"\'=1+1"' in Path("rows.csv").read_text(encoding="utf-8-sig")


def test_report_rebuilds_the_same_page(awkward, cli):
    page = awkward[1] / "report.html"
    before = page.read_bytes()
    page.unlink()
    cli("report", awkward[1])
    assert page.read_bytes() == before
    assert "is not a run" in cli("report .", code=2).err


def test_a_bot_keeps_its_colour_and_shares_it_with_none():
    few, many = colours(["mine", "balanced"]), colours(["balanced", "mcts", "mcts:sims=9", "mine"])
    assert few == [many[3], many[0]] and len(set(many)) == 4
