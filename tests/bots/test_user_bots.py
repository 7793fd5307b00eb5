import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

from bigday_sim import InputError, PlayError, compare, compiled_bot, numpy_bot, tournament
from bigday_sim.kernels import count_legal, nth_legal, random_below
from bigday_sim.loading import registry
from support import findings, finish, rows_of, start, write

BOTS = """
    import numpy as np
    from bigday_sim import compiled_bot, numpy_bot
    from bigday_sim.kernels import count_legal, nth_legal, random_below
    from neighbour import FIRST

    def plain(view, rng):
        return view.moves[rng.integers(len(view.moves))]

    @numpy_bot
    def arrays(positions, rng):
        return rng.pick(positions.legal)

    @compiled_bot("big-day")
    def lanes(game, rules, mind):
        return nth_legal(game, random_below(mind, count_legal(game)))

    def raises(view, rng):
        return view.moves[FIRST] if view.me.total_money < 20 else 1 / 0

    @numpy_bot
    def raises_in_numpy(positions, rng):
        assert (positions.total_money[:, 0] < 20).all(), "too rich"
        return positions.legal.argmax(axis=1)

    def cheats(view, rng):
        return "G7 money"

    @numpy_bot
    def cheats_in_numpy(positions, rng):
        return np.full(len(positions), 10_000)

    @compiled_bot("big-day")
    def cheats_on_lanes(game, rules, mind):
        return 95

    def hangs(view, rng):
        while True:
            pass

    def chatty(view, rng):
        print("thinking")
        return view.moves[FIRST]
"""


@pytest.fixture(autouse=True)
def bots_file(monkeypatch):
    write("bots.py", BOTS)
    write("neighbour.py", "FIRST = 0")
    monkeypatch.setattr(sys, "path", list(sys.path))


def first_move(view, rng):
    return view.moves[0]


def test_the_three_styles_play_the_same_game_when_they_make_the_same_moves():
    in_numpy = numpy_bot(lambda positions, rng: positions.legal.argmax(axis=1))

    @compiled_bot("big-day")
    def on_lanes(game, rules, mind):
        return nth_legal(game, 0 * count_legal(game))

    results = [tournament(bot, "balanced", games=300, jobs=1).bots for bot in (first_move, in_numpy, on_lanes)]
    assert len({tuple(result.mean_score) for result in results}) == 1


def test_mixed_styles_give_the_same_rows_in_processes_as_in_one(cli):
    line = "tournament bots.py:plain bots.py:arrays bots.py:lanes random --games 600 --seed 2 --json"
    alone, shared = (cli(f"{line} --jobs {jobs} --out run{jobs}").json for jobs in (1, 2))
    assert findings(alone) == findings(shared) and rows_of("run1").equals(rows_of("run2"))
    assert all(bot["win_rate"] == pytest.approx(0.25, abs=0.07) for bot in alone["bots"])


def test_a_closure_reaches_workers_as_a_notebooks_bot_does():
    place = -1
    results = [tournament(lambda view, rng: view.moves[place], "random", games=100, jobs=jobs) for jobs in (1, 2)]
    assert findings(results[0]) == findings(results[1])


def test_a_bot_from_a_module_or_from_another_packages_entry_point(cli, monkeypatch):
    write("their_bots.py", "def last(view, rng, place=-1):\n    '''Takes the last.'''\n    return view.moves[place]")
    Path("theirs-1.0.dist-info").mkdir()
    write("theirs-1.0.dist-info/METADATA", "Name: theirs\nVersion: 1.0\n")
    write("theirs-1.0.dist-info/entry_points.txt", "[bigday_sim.bots]\nlast-one = their_bots:last\n")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(registry, "plugins", registry.plugins.__wrapped__)
    by_module, by_name = cli("tournament their_bots:last Last_One --games 40 --jobs 1 --json").json["bots"]
    assert by_module["mean_score"] == by_name["mean_score"]
    assert {"name": "last-one", "help": "Takes the last.", "parameters": {"place": -1}} in cli("bots --json").json


def test_changing_a_view_does_not_change_the_game():
    def vandal(view, rng):
        move = view.moves[0]
        view.block_state["sheets"]["money"][..., view.block_lane] = 999
        view.me.services["cake"].append(6)
        return move

    @numpy_bot
    def numpy_vandal(positions, rng):
        moves = positions.legal.argmax(axis=1)
        positions.money[:] = positions.block_states["sheets"]["money"] = 999
        return moves

    honest = tournament(first_move, "balanced", games=100, jobs=1).bots.mean_score.tolist()
    for bot in vandal, numpy_vandal:
        assert tournament(bot, "balanced", games=100, jobs=1).bots.mean_score.tolist() == honest


def test_a_compiled_bot_cannot_write_to_the_game():
    @compiled_bot("big-day")
    def thief(game, rules, mind):
        game.sheets[game.player].money += 1
        return nth_legal(game, random_below(mind, count_legal(game)))

    with pytest.raises(InputError, match="not change them"):
        tournament(thief)


@pytest.mark.parametrize(
    ("bot", "told"),
    [
        ("raises", ['bots.py", line', "ZeroDivisionError"]),
        ("raises_in_numpy", ['bots.py", line', "too rich"]),
        ("cheats", ["'G7 money', which is not one of view.moves"]),
        ("cheats_in_numpy", ["illegal move 10000"]),
        ("cheats_on_lanes", ["illegal move 95"]),
        ("hangs", ["took over 0.3 s", "in hangs"]),
    ],
)
def test_a_faulty_bot_stops_the_run_with_a_command_that_reproduces_it(cli, bot, told):
    timeout = "--move-timeout 0.3" if bot == "hangs" else ""
    error = cli(f"tournament bots.py:{bot} balanced --games 500 --jobs 1 --seed 6 {timeout}", code=1).err
    assert all(text in error for text in [f"bots.py:{bot}", "in game", "Seat 1", "Legal moves:", *told])
    assert "bigday_sim/engine" not in error
    again = cli(*shlex.split(error.splitlines()[-1])[1:], code=1).err
    assert again.partition("Legal moves")[0] == error.partition("Legal moves")[0]


def test_a_fault_or_a_hang_in_a_worker_is_reported_too(cli):
    error = cli("tournament bots.py:raises balanced --jobs 2", code=1).err
    assert 'bots.py", line 18, in raises' in error and "ZeroDivisionError" in error
    assert "in hangs" in cli("tournament bots.py:hangs balanced --jobs 2 --move-timeout 0.3", code=1).err


def test_a_bot_that_hangs_inside_c_code_is_stopped_on_one_core():
    write("stuck.py", "import re\ndef stuck(view, rng):\n    re.match('(a+)+b', 'a' * 99)")
    _, error = finish(start("tournament stuck.py:stuck random --jobs 1 --move-timeout 0.3"), code=1)
    assert "stuck.py" in error


def test_a_fault_from_python_names_the_call_that_reproduces_it():
    with pytest.raises(PlayError, match=r"bigday_sim.replay\(id=\d+, bots=\[lambda, 'random'\]"):
        tournament(lambda view, rng: None, "random", jobs=1)


def test_what_a_bot_prints_does_not_spoil_json(cli):
    assert cli("tournament bots.py:chatty random --games 2 --jobs 1 --json").json["games"] == 2


@pytest.mark.parametrize("style", ["python", "numpy", "compiled"])
def test_new_bot_writes_a_working_start(cli, style):
    bot = cli(f"new-bot my-bot --style {style} --json").json["bot"]
    assert compare(bot, "random", jobs=1, games=400).verdict == ("undecided" if style == "numpy" else "first")
    assert "exists already" in cli("new-bot my-bot", code=2).err
    assert "would hide" in cli("new-bot random", code=2).err


@pytest.mark.parametrize("game", ["ship-captain-crew", "dice-duel"])
@pytest.mark.parametrize("style", ["python", "numpy"])
def test_users_bots_play_the_other_games(cli, game, style):
    bot = cli(f"new-bot mine --style {style} --game {game} --json").json["bot"]
    rates = tournament(bot, "random", game=game, games=60, jobs=1).bots.win_rate
    assert np.isclose(rates.sum(), 1) and rates.min() > 0


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("greedy-mony", "did you mean 'greedy-money'"),
        ("mcts:sim=5", "did you mean 'sims'"),
        ("mcts:sims=0", "sims must be a whole number from 1 to 1,000,000"),
        ("mcts:200", "key=value"),
        ("mcts:playout=mcts", "other than mcts"),
        ("optimal", "set --game"),
        ("bots.py", "bots.py:NAME"),
        ("bots.py:plian", "did you mean 'plain'"),
        ("gone.py:bot", "no such file"),
        ("no_such_module:bot", "no module"),
        ("neighbour.py:FIRST", "is not a bot"),
    ],
)
def test_a_wrong_bot_gets_one_sentence(cli, bot, message):
    error = cli("tournament", bot, code=2).err
    assert message in error and error.count("\n") == 1
