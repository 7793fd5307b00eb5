"""`adept` learns users' games from what each move does."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pig
import pytest
from caravan import caravan, merchant
from goofspiel import goofspiel
from kuhn import kuhn

from bigday_agents.any_game import lessons
from bigday_agents.any_game.bot import adept
from bigday_agents.any_game.weights import decode
from bigday_sim import InputError, load_rules, replay, tournament, train
from bigday_sim import game_kit as kit
from bigday_sim.core.bot import Restriction
from bigday_sim.core.learning import Lesson
from bigday_sim.present.progress import listener
from kuhn_exploitability import MOVES_SO_FAR, exploitability, exploitability_of
from optimal_pig import optimal, solved
from small_games import digging
from support import DATA, ROOT, write

pytestmark = pytest.mark.usefixtures("without_plots")


@pytest.fixture
def nothing_cached(monkeypatch, tmp_path):
    monkeypatch.setattr(lessons, "cache_folder", lambda: tmp_path / "cache")


def learned(game, games, attempt=0, players=None):
    setup = load_rules(game=game).for_players(players or game.players[0])
    return adept.learner.adapt(adept.using(learn=games), Lesson([setup], 1, False, attempt))


def test_the_optimal_player_of_pig_has_the_published_chance():
    assert round(solved(100)[0][0, 0, 0], 4) == 0.5306


def test_it_holds_its_own_against_optimal_pig():
    short = {"game": pig.pig, "changes": {"options.goal": 30}, "jobs": 1}
    assert tournament("adept:learn=40000", optimal, games="40k", **short).bots.win_rate_low.iloc[0] > 0.485


def test_exploitability_has_its_known_values():
    positions = [(card, line) for card in range(3) for line in MOVES_SO_FAR.values()]
    nash = dict.fromkeys(positions, 0.0) | {(0, "p"): 1 / 3, (1, "b"): 1 / 3, (1, "pb"): 1 / 3}
    assert exploitability_of(nash | {(2, "p"): 1, (2, "b"): 1, (2, "pb"): 1}) == pytest.approx(0)
    assert exploitability_of(dict.fromkeys(positions, 0.5)) == pytest.approx(11 / 24)


def test_it_bluffs_about_as_often_as_it_should():
    bot = replace(adept, learned=learned(kuhn, 600_000))
    assert exploitability(bot, load_rules(game=kuhn), 20_000) < 0.04
    assert "scores most" in repr(tournament(bot, "random", game=kuhn, games="20k"))


def test_it_beats_a_deck_builders_own_bot_and_obeys_a_restriction():
    bot = replace(adept, learned=learned(caravan, 10_000, players=2))
    assert tournament(bot, merchant, game=caravan, games=1000).bots.win_rate_low.iloc[0] > 0.55
    without_mules = replace(bot, restriction=Restriction("Mule", frozenset({2})))
    games = [replay(id=0, bots=[each], players=2, game=caravan).to_text() for each in (bot, without_mules)]
    assert ["buy Mule" in text for text in games] == [True, False]


def test_a_card_that_it_has_not_learned_is_judged_by_its_columns():
    Path("weights.json").write_bytes(learned(caravan, 10_000, players=2))
    cards = [*load_rules(game=caravan)["cards"], {"name": "Temple", "copies": 20, "cost": 4, "points": 9}]
    with pytest.warns(UserWarning, match="has not learned these rules"):
        tournament("adept:weights=weights.json,learn=0", game=caravan, cards=cards, players=2, games=2)
    game = replay(id=0, bots=["adept:weights=weights.json,learn=0"], players=2, game=caravan, cards=cards)
    assert game.to_text().count("buy Temple") > 8


def test_it_stops_when_it_gains_no_more_and_says_how_it_did(cli, nothing_cached, monkeypatch):
    monkeypatch.setattr("bigday_agents.any_game.course.MOST_SECONDS", 16)
    monkeypatch.setattr(lessons, "SECONDS_FOR_A_LINE", 1)
    command = f"tournament adept mcts:sims=32 --game {ROOT / 'tests/small_games.py'}:digging --games 100"
    said = cli(command).err
    shares = [int(line.partition("%")[0].split()[-1]) for line in said.splitlines() if "of the most" in line]
    assert shares and max(shares) < 60
    assert "It averaged 2." in said and "random averaged 0." in said and "mcts:sims=32 averaged" in said
    assert "learning" not in cli(command).err


def test_learning_depends_on_its_attempt_and_on_nothing_else(nothing_cached):
    first = learned(digging, 2000)
    shutil.rmtree("cache")
    assert learned(digging, 2000) == first != learned(digging, 2000, attempt=1)


def test_a_stopped_training_ends_with_the_same_weights(monkeypatch):
    def stop_half_way(label, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(lessons, "SECONDS_FOR_A_CHECKPOINT", 0.02)
    train("whole.json", game=digging, games=4000)
    token = listener.set(stop_half_way)
    with pytest.raises(KeyboardInterrupt):
        train("resumed.json", game=digging, games=4000)
    done = []
    listener.set(lambda label, count, total: done.append(count))
    train("resumed.json", game=digging, games=4000)
    listener.reset(token)
    assert done[1] > 1000 and Path("resumed.json").read_bytes() == Path("whole.json").read_bytes()


class Lock(kit.State):
    moves: int
    choices: int
    copies: int
    kinds: int


def lock(first=0):
    """A die says which of two moves is right, in a field named `kinds`. They are 256 apart. Only getting `turns` of
    them right in a row scores."""

    def start(game, rules):
        game.copies = first
        kit.roll(game, 2)

    def rolled(game, rules, faces):
        game.kinds = faces[0]

    def play(game, rules, move):
        game.moves += 1
        game.choices += move == (43 if game.kinds == 1 else 299)
        game.over = game.moves == rules.turns
        kit.roll(game, 2)

    return kit.simple_game(
        "lock",
        players=range(1, 2),
        moves=[f"pick {number}" for number in range(300)],
        options={"turns": (1, 1, 99)},
        state=Lock,
        start=start,
        play=play,
        rolled=rolled,
        legal=lambda game, rules, move: move in (0, 43, 299),
        score=lambda game, rules, seat: 10 * (game.choices == rules.turns),
    )


LOCK = lock()


def test_it_sees_fields_of_any_name_and_tells_many_moves_apart():
    assert tournament("adept:learn=4000", game=LOCK, games=200).bots.mean_score.iloc[0] == 10
    fields = [f".game.{name}" for name in ("moves", "choices", "copies", "kinds")]
    names = decode("lock", learned(LOCK, 4000))[1].names
    assert {*fields, "rules.turns", "move pick 43", "move pick 299"} <= set(names)


def test_its_cache_tells_apart_games_that_differ_only_in_how_they_start():
    keys = [lessons.cache_key(adept, [load_rules(game=lock(first)).for_players(1)], 0, None) for first in (0, 0, 1)]
    assert keys[0] == keys[1] != keys[2]


def test_a_teacher_shows_it_a_plan_that_it_would_not_find():
    write("teacher.py", "def knows(view, rng):\n    return view.moves[view.kinds]\n")
    long = {"game": LOCK, "changes": {"options.turns": 24}, "games": 200}
    taught = tournament("adept:learn=3000,teacher=teacher.py:knows", out="run", **long)
    assert taught.bots.mean_score.iloc[0] > 9 > tournament("adept:learn=3000", **long).bots.mean_score.iloc[0]
    with pytest.raises(InputError, match="opening a run never runs its code"):
        replay("run", id=0, game=LOCK)


def test_weights_of_format_1_still_play():
    shutil.copy(DATA / "kit-1/kuhn-weights.json", "weights.json")
    result = tournament("adept:weights=weights.json,learn=0", "random", game=kuhn, games="40k")
    assert result.bots.mean_score_low.iloc[0] > 0.08
    with pytest.raises(InputError, match="not adept's weights for Goofspiel"):
        tournament("adept:weights=weights.json", game=goofspiel)


@pytest.mark.parametrize(
    "damage", [{"value": "AAAA"}, {"spans": {".rounds": [5, 9, 0]}}, {"surprise": None}, {"names": []}], ids=str
)
def test_damaged_weights_are_refused(damage):
    stored = json.loads(learned(digging, 2000))
    stored["players"]["1"] |= damage
    write("weights.json", json.dumps(stored))
    with pytest.raises(InputError, match=r"weights\.json is not adept's weights for Digging"):
        tournament("adept:weights=weights.json", game=digging)
