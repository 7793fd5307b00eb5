"""The viewer of games, in a real browser."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64encode
from hashlib import sha256
from html import unescape
from pathlib import Path

import pytest

import bigday_sim
from support import DATA, PATIENCE, write

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NAME = "</script><img src=x onerror=alert(1)>"
READER = """
const seen = [], root = document.querySelector(".viewer"), [back, forward] = root.querySelectorAll("button");
const [menu, slider] = ["select", "input"].map((tag) => root.querySelector(tag));
const look = () => seen.push([...root.querySelectorAll("[data-part]")].map((part) => part.textContent));
look();
for (let step = 0; step < 4; step++) forward.click();
back.click();
look();
menu.selectedIndex = menu.length - 1;
menu.dispatchEvent(new Event("change"));
slider.value = slider.max;
slider.dispatchEvent(new Event("input"));
look();
document.title = JSON.stringify([seen, root.querySelectorAll("img").length]);
"""


def read_in_a_browser(page):
    """What a reader sees at the start, three steps on, and at the end of the last game."""
    if not BROWSER and not os.environ.get("NEEDS_BROWSER"):
        pytest.skip("Chromium is not installed")
    allowed = f"script-src 'sha256-{b64encode(sha256(READER.encode()).digest()).decode()}'"
    Path("page.html").write_text(re.sub("script-src", allowed, page, count=1) + f"<script>{READER}</script>", "utf-8")
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update "
        "disable-sync dump-dom"
    )
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={Path('profile').resolve()}"]
    shown = subprocess.run(
        [*command, Path("page.html").resolve().as_uri()], capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    return json.loads(unescape(re.search("<title>(.*?)</title>", shown.stdout, re.DOTALL)[1]))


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
