"""`analyse`, on games whose answers are known."""

import os
from pathlib import Path

import numpy as np
import pytest

import bigday_sim
from bigday_sim import InputError, analyse, load_rules, tournament
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.runs.grid import Grid
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.analyse import playtests
from bigday_sim.studies.analyse.evidence import Evidence
from bigday_sim.studies.analyse.guide import TipPlan
from bigday_sim.studies.analyse.playtest_files import read_playtests
from bigday_sim.studies.analyse.playtests import SamplePlan
from support import findings, rows_of, write

SCORES = [[31, 40, 28.5], [50, 44, 47]]


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    tournament("balanced", players=4, games=240, seed=9, out=folder / "table")
    rows_of(folder / "table").query("game % 4 == 0").to_csv(folder / "scores.csv", index=False)
    return analyse(games=3000, playtests=folder / "scores.csv", out=folder / "run"), folder / "run"


def by_key(rows, key, value):
    return {row[key]: row[value] for row in rows}


def test_it_answers_every_question_and_opens_again(default):
    result, folder = default
    facts, page = result.to_dict(), (folder / "report.html").read_text(encoding="utf-8")
    assert len(result.verdict) == 7 and page.index('class="verdict"') < page.index("<section>") < page.index("<img")
    assert 0.03 < facts["comeback_rate"] < 0.2 and 1 < facts["lead_changes"] < 3 and 5 < facts["decided_by_round"] < 8
    assert 5 < facts["choices_that_matter"] < facts["choices"] < facts["mean_turns"] / 3.5
    assert all(step["win_rate_ci"][0] > 0.25 for step in facts["ladder"][:-1])
    assert len(facts["tips"]) >= 3 and all(tip["cost_ci"][0] > 0 for tip in facts["tips"])
    assert facts["playtests"]["resembles"] == "balanced" and facts["playtests"]["games"] == 60
    assert findings(bigday_sim.load(folder)) == findings(facts)


def test_the_seats_share_of_the_result_is_what_their_win_rates_give(default):
    rates = tournament("adept:noise=5", players=4, games=20_000).seats.win_rate
    (seat,) = (each for each in default[0].to_dict()["luck"] if each["source"] == "seat")
    assert seat["share"] == pytest.approx(
        ((rates - 0.25) ** 2).sum() / 0.75, abs=2 * (seat["share_ci"][1] - seat["share"])
    )


def test_the_sheet_agrees_with_the_points_that_it_scores(default):
    filled, rules = by_key(default[0].to_dict()["sheet"], "part", "filled_rate"), load_rules()
    points = tournament("adept", players=4, games=20_000).points.iloc[0]
    for section, part in ("chapel", "chapel"), ("money", "money_rows"):
        rows = enumerate(rules[f"{section}.rows"])
        assert sum(filled[f"{section}.rows.{row}"] * each["points"] for row, each in rows) == pytest.approx(
            points[part], rel=0.04
        )


def test_a_huge_head_start_leaves_no_comebacks_and_an_unreachable_row_is_never_filled(brief_learning):
    changes = {"options.start_points": [500, 0], "options.max_rounds": 3, "chapel.rows.1.pink": 100}
    facts = analyse(players=2, games=1600, changes=changes).to_dict()
    assert facts["comeback_rate"] == facts["lead_changes"] == facts["choices_that_matter"] == 0 < facts["choices"]
    assert facts["decided_by_round"] == 1 and by_key(facts["luck"], "source", "share")["seat"] == 1
    filled = by_key(facts["sheet"], "part", "filled_rate")
    assert filled["chapel.rows.1"] == 0 < filled["happiness.cash.0"] and facts["tips"] == []


def test_another_game_gets_the_parts_that_apply_and_resumes(cli):
    load_rules(game="ship-captain-crew", changes={"options.shifting_cargo": True}).save("other.toml")
    line = "analyze --game ship-captain-crew --players 2-3 --against other.toml --json --games"
    cli(f"{line} 800 --jobs 2 --out run")
    facts = cli(f"{line} 1600 --jobs 2 --out run").json
    assert findings(facts) == findings(cli(f"{line} 1600 --jobs 1").json) and "sheet" not in facts
    luck = by_key(facts["luck"], "source", "share")
    assert luck["dice"] > 0.9 and luck["choices"] == 0  # its bot never varies
    assert [table["players"] for table in facts["by_players"]] == [2, 3] and facts["differences"]


def test_a_bot_that_may_not_follow_a_tip_loses_only_if_it_would_have():
    rules = load_rules()

    def cost(tip, bot):
        plan = TipPlan(rules, (find_bot(bot, rules.game),), 4, 0, tip)
        return plan.play(range(800), Watch()).summary.sums["cost"][2]

    assert cost(0, "greedy-money") > 0 == cost(6, "balanced:poor=0")  # the second never rerolls


@pytest.fixture(scope="module")
def judge(default):
    run = Manifest.model_validate_json((default[1] / "run.json").read_text())
    rules, samples = load_rules(), {}

    def sample(bot, games, seed):
        return SamplePlan(rules, (find_bot(bot, rules.game),), 4, seed, own_dice=True), range(games)

    def fetch(part):
        if part not in samples:
            plan, games = sample(
                run.settings["ladder"][part.which] if part.which != "casual" else "greedy-money", 12_000, 0
            )
            samples[part] = plan.play(games, Watch()).summary
        return samples[part]

    def judged(bot, games, seed):
        plan, span = sample(bot, games, seed)
        results = plan.results(grid := Grid(plan.orders, 1, span), Watch())
        played = zip((grid.in_order(results.score) / 2).tolist(), grid.in_order(results.rounds).tolist(), strict=True)
        run.options["playtests"] = [{"scores": scores, "in_seat_order": True, "rounds": n} for scores, n in played]
        return playtests.answer(Evidence(run, 4, fetch)).facts["playtests"]

    return judged


@pytest.mark.parametrize("bot", ["random", "adept:noise=20", "balanced", "adept:noise=5", "adept"])
def test_playtests_of_a_known_bot_are_matched_to_its_rung(judge, bot):
    assert judge(bot, 80, 1)["resembles"] == bot


def test_playtests_of_the_same_rules_seldom_differ_and_a_few_are_too_few(judge, monkeypatch):
    monkeypatch.setattr(playtests, "SAMPLES", 2000)
    assert np.mean([bool(judge("balanced", 20, seed)["differs"]) for seed in range(1, 61)]) <= 0.05
    assert judge("balanced", 4, 1)["resembles"] is None and judge("chapel-rusher", 200, 1)["differs"]


@pytest.mark.parametrize(
    ("text", "in_order"),
    [
        ("game,seat,score,rounds\n1,0,31,8\n1,1,40,8\n1,2,28.5,8\n2,0,50,9\n2,1,44,9\n2,2,47,9", True),
        (
            "Game;Name;Turn "
            "order;Points;Rounds\n1;B;2nd;40;8\n;A;1st;31;\n;C;3rd;28,5;\n\n2;A;3rd;47;9\n;B;1st;50;\n;C;2nd;44;",
            True,
        ),
        ("Date,Game,Player,Score,Rounds\nMay 1,1,A,31,8\n,,B,40,\n,,C,28.5,\nMay 8,1,A,50,9\n,,B,44,\n,,C,47,", False),
        (
            "Our playtests\nDate,P1,P2,P3,P4,Rounds,Notes\nMay 1,31,40,28.5,,8,close\nMay "
            "8,50,44,47,-,9,\nAverage,40,42,38,,8.5,",
            True,
        ),
        ("Seat 2\tSeat 1\tSeat 3\tRounds\n40\t31\t28.5\t8\n44\t50\t47\t9", True),
        ("Game,Ann,Bo,Cy,Di,Winner,Rounds\n1,31,40,,28.5,Bo,8\n2,50,44,47,,Ann,9", False),
    ],
)
@pytest.mark.filterwarnings("ignore:.*taken for players' scores")
def test_scores_are_read_as_a_designer_keeps_them(text, in_order):
    games = read_playtests(Path(write("scores.csv", text)))
    assert games == [{"scores": each, "in_seat_order": in_order, "rounds": 8 + n} for n, each in enumerate(SCORES)]


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="a pipe has no path here")
def test_scores_may_come_through_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader):
        with os.fdopen(writer, "w") as pipe:
            pipe.write("P1,P2\n31,40\n")
        assert [game["scores"] for game in read_playtests(Path(f"/dev/fd/{reader}"))] == [[31, 40]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no scores"),
        ("name,score\nA,3\nB,4", "add a `game` column"),
        ("game,score\n1,31\n1,lots", "Row 3: score must be a number, not 'lots'"),
        ("game,seat,score\n1,1,31\n1,1,40", "Row 2: this game's seats must count up"),
        ("P1,P2,P3\n31,,40\n3,4,5", "Row 2: a seat has no score"),
        ("P1,P2,P3\n3.1E+1,40,41", "Row 2: P1 must be a number"),
        ("P1,P2,P3\nlots,40,41", "one column of scores for each seat"),
        ("game,score\n1,31\n2,40", "has no game of 2 to 5 players"),
    ],
)
def test_a_faulty_file_of_scores_is_refused_with_its_row(text, message):
    with pytest.raises(InputError, match=message):
        analyse(playtests=write("scores.csv", text))
