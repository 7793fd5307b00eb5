import shlex
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import bigday_sim
from bigday_sim import InputError, compare, tournament, tune
from bigday_sim.game_kit import State, array, simple_game
from bigday_sim.store import export
from bigday_sim.studies.common.arguments import game_count
from support import HEURISTICS, findings, rows_of

pytestmark = pytest.mark.usefixtures("without_plots")


def test_the_json_of_the_contract_matches_the_stored_rows(cli):
    facts = cli("tournament --games 1001 --seed 3 --out run --json").json
    rows = rows_of("run")
    assert (facts["game"], facts["players"], facts["games"], facts["seed"]) == ("big-day", 4, 1001, 3)
    assert facts["games_per_second"] == pytest.approx(1001 / facts["seconds"]) and facts["decisions"] > 60_000
    assert rows.game.tolist() == [game for game in range(1001) for _ in range(4)]
    assert facts["mean_rounds"] == pytest.approx(rows.rounds.mean())
    assert [bot["name"] for bot in facts["bots"]] == list(HEURISTICS)
    for bot in facts["bots"]:
        mine = rows[rows.bot == bot["name"]]
        assert (bot["games"], bot["score_q50"]) == (len(mine), mine.score.median())
        expected = mine.win.mean(), mine.score.mean(), mine.score.std(ddof=0)
        assert (bot["win_rate"], bot["mean_score"], bot["score_sd"]) == pytest.approx(expected)
        assert sum(value for key, value in bot["points"].items() if "_ci" not in key) == pytest.approx(expected[1])
    assert [seat["win_rate"] for seat in facts["seats"]] == pytest.approx(rows.groupby("seat").win.mean().tolist())
    assert {"run.json", "report.html", "win_rates.png", "scores.png"} <= {path.name for path in Path("run").iterdir()}


def test_the_table_says_that_the_sheet_is_a_reconstruction(cli):
    shown = cli("tournament --games 1k")
    assert "reconstruction" in shown.out and "1,000 games" in shown.out and "seed 0" in shown.out


def test_a_game_is_the_same_whatever_the_jobs_and_the_games():
    tournament(games=30_000, jobs=1, out="long")
    tournament(games=1234, jobs=3, out="short")
    assert rows_of("short").equals(rows_of("long").head(4 * 1234))


def test_the_command_in_a_result_reproduces_it(cli):
    first = tournament("mcts:sims=8", "balanced", games=20, seed=9, changes={"cards.Nest Egg.points": 4}).to_dict()
    assert findings(cli(*shlex.split(first["command"])[1:], "--json").json) == findings(first)


@pytest.mark.parametrize(("bots", "players", "games"), [(4, 4, 24), (2, 4, 24), (3, 4, 72), (2, 5, 240), (5, 3, 60)])
def test_every_bot_has_every_seat_and_every_neighbour_equally_often(bots, players, games):
    tournament([*HEURISTICS, "random"][:bots], players=players, games=games, out="run")
    rows = rows_of("run")
    assert len(set(Counter(zip(rows.bot, rows.seat, strict=True)).values())) == 1
    tables = rows.bot.to_numpy().reshape(games, players)
    assert len(set(Counter(pair for pair in map(tuple, tables[:, :2]) if pair[0] != pair[1]).values())) == 1


def test_a_bot_named_twice_gets_two_rows():
    assert tournament("random", "Random", "chapel_rusher", games=300).bots.games.tolist() == [300] * 3


def test_precision_plays_until_every_rate_is_known_that_closely():
    result = tournament(precision=0.005)
    for rates in result.bots, result.seats:
        assert (rates.win_rate_high - rates.win_rate).max() <= 0.005
    assert 10_000 < result.games < 60_000


def test_a_league_is_rated():
    result = tournament(*HEURISTICS, "random", "expert", games=3000)
    ranked = result.bots.rating.sort_values().index
    assert (ranked[0], ranked[-1]) == ("random", "expert") and result.to_dict()["cycle"] == []
    assert result.head_to_head.ahead["expert", "random"] > 0.99 and "head_to_head" in result.plot_names


class Hands(State):
    shown: list[int] = array(2)


def begin(game, rules):
    game.rounds = 1


def show(game, rules, move):
    game.shown[game.seat], game.over, game.seat = move, game.seat == 1, 1


def beats(game, rules, seat):
    return int((game.shown[seat] - game.shown[1 - seat]) % 3 == 1)


def test_a_cycle_is_pointed_out():
    hands = ["rock", "paper", "scissors"]
    rules = {"state": Hands, "start": begin, "play": show, "rolled": lambda game, rules, faces: None, "score": beats}
    game = simple_game("hands", players=range(2, 3), moves=hands, **rules)
    bots = [eval(f"lambda view, rng: {hand!r}") for hand in hands]
    for bot, hand in zip(bots, hands, strict=True):
        bot.__name__ = hand
    result = tournament(bots, game=game, games=300, jobs=1)
    assert result.to_dict()["cycle"] == ["rock", "scissors", "paper"] and "Rock, paper, scissors" in repr(result)


def test_a_stored_run_gives_its_summary_and_its_rows_on_demand():
    played, loaded = tournament(games=5000, out="run"), bigday_sim.load("run")
    assert findings(loaded) == findings(played)
    rows = rows_of("run")
    wanted = loaded.rows(bot="balanced", seat=[0, 1], game=range(3000, 3100))
    assert wanted.score.tolist() == rows.query("bot == 'balanced' and seat < 2 and 3000 <= game < 3100").score.tolist()
    with pytest.raises(InputError, match="did you mean 'score'"):
        loaded.rows(scores=3)


def test_notable_games(cli):
    tournament(games=5000, out="run")
    notable, rows = pd.DataFrame(cli("replay run --notable --json").json).groupby("kind").first(), rows_of("run")
    assert notable.margin["closest"] == 0 and notable.rounds["longest"] == rows.rounds.max()
    assert rows[rows.game == notable.game["highest score"]].score.max() == rows.score.max()


def test_an_export_is_split_into_files_that_a_spreadsheet_opens(cli, monkeypatch):
    monkeypatch.setattr(export, "SPREADSHEET_ROWS", 1001)
    cli("tournament --games 600 --out run --export rows.csv")
    parts = [pd.read_csv(name, encoding="utf-8-sig") for name in ("rows.csv", "rows-2.csv", "rows-3.csv")]
    assert list(map(len, parts)) == [1000, 1000, 400]
    assert pd.concat(parts).to_numpy().tolist() == rows_of("run").to_numpy().tolist()


def test_compare_names_the_better_bot_early_whatever_the_jobs(cli):
    facts = cli("compare random balanced --json").json
    assert facts["verdict"] == "second" and facts["games"] < 200 and facts["win_rate_ci"][1] < 0.5
    close = [compare("balanced", "balanced:finish=50", jobs=jobs) for jobs in (1, 2)]
    assert close[0].to_dict() == close[1].to_dict()
    assert compare("balanced", "balanced").verdict == "equal"
    assert compare("balanced", "balanced", games=100).verdict == "undecided"


def test_tune_improves_a_bot_and_prints_a_name_that_plays(cli):
    facts = cli("tune balanced:chapel=0,money=0 --vary money=0..300 --trials 12 --games 2k --json").json
    assert facts["improved"] and facts["gain_ci"][0] > 0.05
    assert compare(facts["bot"], "balanced:chapel=0,money=0").verdict == "first"
    with pytest.raises(InputError, match="no parameter to tune"):
        tune("random")


@pytest.mark.parametrize("text", ["1000000", "1_000_000", "1,000,000", "1e6", "1000k", "1M", "1.0m"])
def test_ways_to_write_a_million(text):
    assert game_count(text) == 10**6


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--games 0", "--games"),
        ("--games 1.5", "--games"),
        ("--games lots", "--games"),
        ("--games 1e99", "--games"),
        ("--gmaes 5", "--games"),
        ("--players 6", "--players"),
        ("--seed -1", "--seed"),
        ("--jobs 0", "--jobs"),
        ("--precision 2", "--precision"),
        ("--precision nan", "--precision"),
        ("--move-timeout 0", "--move-timeout"),
        ("--game bigday", "did you mean 'big-day'"),
        ("--set cards.Caek.points=1", "did you mean 'Cake'"),
        ("--set options", "--set"),
        ("--rules gone.toml", "gone.toml"),
        ("--export rows.xlsx", "--export"),
        (" ".join(["random"] * 33), "32 bots"),
    ],
)
def test_a_wrong_flag_gets_one_sentence_and_writes_nothing(cli, flags, message):
    refused = cli(f"tournament --out run --json {flags}", code=2)
    assert message in refused.err and refused.err.count("\n") == 1
    assert refused.out == "" and not Path("run").exists()
