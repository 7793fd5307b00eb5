"""The viewer of games, in a real browser."""

import re
from html import unescape
from pathlib import Path

import bigday_sim
from small_games import digging
from support import DATA, write
from workbench.browser import needs_browser, new_page

NAME = "</script><img src=x onerror=alert(1)>"


def read_in_a_browser(html):
    """What a reader sees at the start, three steps on, and at the end of the last game."""
    Path("page.html").write_text(html, "utf-8")
    with new_page() as page:
        page.goto(Path("page.html").resolve().as_uri())
        viewer = page.locator(".viewer")
        seen = [viewer.locator("[data-part]").all_text_contents()]
        for way in *["forward"] * 4, "back":
            viewer.get_by_label(way).click()
        seen.append(viewer.locator("[data-part]").all_text_contents())
        viewer.get_by_label("game").select_option(index=viewer.locator("option").count() - 1)
        viewer.get_by_label("step").press("End")
        seen.append(viewer.locator("[data-part]").all_text_contents())
        return seen, viewer.locator("img").count()


@needs_browser
def test_a_tournaments_report_steps_through_its_notable_games():
    result = bigday_sim.tournament(games=200, cards=[{"name": NAME, "measure": "guests"}], out="run")
    (start, third, end), images = read_in_a_browser(Path("run/report.html").read_text(encoding="utf-8"))
    closest, _, highest = (bigday_sim.replay("run", game) for game in result.notable_games(1).game)
    assert "the start" in start[0] and third[0].endswith(closest.steps[2].text) and NAME in third[2] and not images
    assert sum(map(int, re.findall(r"(\d+)%", third[1]))) in range(98, 103)
    assert (
        f"100% to win: Seat {highest.position.winners[0]}" in end[1]
        and f"{max(highest.position.scores)} points" in end[2]
    )


@needs_browser
def test_a_record_shows_the_same_viewer_in_a_notebook():
    record = bigday_sim.replay(DATA / "vectors/default-3-players.txt")
    (_, third, end), _ = read_in_a_browser(unescape(re.search('srcdoc="(.*?)"', record._repr_html_(), re.DOTALL)[1]))
    assert third[0].endswith(record.steps[2].text) and "100% to win: Seat 1" in end[1]


def test_a_rebuilt_report_runs_no_users_code_and_says_why_its_games_are_gone(cli):
    write("mine.py", "def bot(view, rng):\n    return view.moves[0]\n")
    cli("tournament mine.py:bot balanced --games 4 --jobs 1 --out run")
    assert 'class="viewer"' in Path("run/report.html").read_text(encoding="utf-8")
    cli("report run")
    assert "The notable games are not shown" in Path("run/report.html").read_text(encoding="utf-8")


def test_a_solitaire_is_stored_with_its_notable_games():
    result = bigday_sim.tournament("random", game=digging, games=30, out="run")
    assert set(result.notable_games().kind) == {"longest", "highest score"}
    assert len(bigday_sim.load("run").rows()) == 30
    assert "The highest score: game" in Path("run/report.html").read_text(encoding="utf-8")
