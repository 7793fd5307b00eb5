"""Bots in files of their own: whose helpers they get, and whether their games can be repeated."""

import shutil
import sys
import warnings
from pathlib import Path
from types import ModuleType

import pytest

import bigday_sim
from bigday_sim import compare, load, numpy_bot, tournament
from bigday_sim.compiler.fingerprint import Fingerprint, is_library
from support import DATA, write

pytestmark = pytest.mark.usefixtures("without_plots")

LATE = "def bot(view, rng):\n    from parts.choice import PICK\n    return view.moves[PICK % len(view.moves)]"


@pytest.fixture(autouse=True)
def bots(monkeypatch):
    shutil.copytree(DATA / "bots", ".", dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", list(sys.path))


def scores(*bots, jobs=1):
    return tournament(*bots, games=4, jobs=jobs).bots.mean_score.tolist()


def picking(*places):
    return scores(*((lambda view, rng, place=place: view.moves[place]) for place in places))


def test_each_bot_gets_its_own_helper_and_the_callers_stays_in_place(monkeypatch):
    monkeypatch.setitem(sys.modules, "helper", mine := ModuleType("helper"))
    assert scores("v1/bot.py:bot", "v2/bot.py:bot") == picking(0, -1)
    assert sys.modules["helper"] is mine
    result = compare("v1/bot.py:bot", "v2/bot.py:bot", jobs=1)
    assert result.verdict == "first" and result.win_rate_ci[0] < 0.82 < result.win_rate_ci[1]


def test_workers_keep_helpers_apart_even_those_imported_in_a_move():
    for folder, place in ("v1", 1), ("v2", -2):
        Path(folder, "parts").mkdir()
        write(f"{folder}/parts/choice.py", f"PICK = {place}")
        write(f"{folder}/helper.py", Path(folder, "helper.py").read_text() + "import circle")
        write(f"{folder}/circle.py", "import helper")
        write(f"{folder}/late.py", LATE)
    bots = ["v1/bot.py:bot", "v2/bot.py:bot", "v1/late.py:bot", "v2/late.py:bot"]
    expected = scores(*((lambda view, rng, n=n: view.moves[n % len(view.moves)]) for n in (0, -1, 1, -2)))
    assert scores(*bots, jobs=2) == expected and scores(*bots) == expected


def test_an_edit_to_a_helper_shows_at_once():
    assert scores("v1/bot.py:bot", "v2/bot.py:bot") == picking(0, -1)
    write("v1/helper.py", "PICK = -1  # edited")
    assert scores("v1/bot.py:bot", "v2/bot.py:bot") == picking(-1, -1)


def test_a_file_beside_a_bot_hides_no_library():
    write("v1/random.py", "raise SystemExit")
    write("v1/numpy.py", "raise SystemExit")
    write("v1/uses.py", "import numpy, random\ndef bot(view, rng):\n    return view.moves[numpy.sign(0)]")
    assert scores("v1/uses.py:bot", "v2/bot.py:bot") == picking(0, -1)


@pytest.mark.parametrize("bot", ["stateful.py:counter", "unseeded.py:dicey"])
def test_a_bot_that_cannot_be_repeated_is_named_in_a_warning_and_in_the_stored_result(bot):
    with pytest.warns(UserWarning, match=f"cannot be repeated: {bot} made other moves") as caught:
        result = tournament("v1/bot.py:bot", bot, games=6, jobs=1, out="run")
    assert len(caught) == 1 and caught[0].filename == __file__
    assert result.to_dict()["caveats"] == load("run").to_dict()["caveats"] == [str(caught[0].message)]


def test_state_in_a_worker_is_noticed():
    with pytest.warns(UserWarning, match="cannot be repeated"):
        compare("stateful.py:counter", "random", games=24, jobs=2)


def test_an_honest_bot_gets_no_warning_and_few_more_games():
    asked = []

    @numpy_bot
    def honest(positions, rng):
        asked.append(len(positions))
        return rng.pick(positions.legal)

    with warnings.catch_warnings(action="error"):
        facts = tournament(honest, honest, games=80, jobs=1).to_dict()
    assert not facts["caveats"] and facts["decisions"] < sum(asked) < 1.06 * facts["decisions"]


@pytest.mark.parametrize("site", ["home/.local/lib/python3.11/site-packages", "usr/lib/python3/dist-packages"])
def test_a_package_in_any_site_folder_is_a_library_and_not_the_users_code(site, monkeypatch):
    name = "installed_in_" + site[:3]
    Path(site).mkdir(parents=True)
    write(f"{site}/{name}.py", "def inner():\n    return 0")
    write("mine.py", f"from {name} import inner\ndef bot(view, rng):\n    return view.moves[inner()]")
    monkeypatch.syspath_prepend(Path(site).resolve())
    bot = bigday_sim.loading.registry.find_bot("mine.py:bot", bigday_sim.load_rules().game)
    assert is_library(name) and list(Fingerprint(bot.function).functions) == [bot.function]
