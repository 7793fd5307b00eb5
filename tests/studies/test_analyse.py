"""`analyse`, on games whose answers are known."""

import re
import shlex
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import bigday_sim
from bigday_sim import InputError, analyse, load_rules, tournament
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.runs.grid import Grid
from bigday_sim.runs.plan import Seating
from bigday_sim.runs.summary import Summary
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.analyse import course, playtests
from bigday_sim.studies.analyse.evidence import Evidence
from bigday_sim.studies.analyse.guide import TipPlan
from bigday_sim.studies.analyse.imagining import imagined_ends
from bigday_sim.studies.analyse.playtests import SamplePlan
from bigday_sim.studies.analyse.request import CASUAL, Request
from bigday_sim.studies.analyse.scores.hints import Hints
from bigday_sim.studies.analyse.scores.read import Subject, read_scores
from bigday_sim.studies.analyse.scores.reading import Playtest, Reading
from support import DATA, findings, rows_of, write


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
        plan = TipPlan(rules, (find_bot(bot, rules.game),), 4, 0, tip=tip)
        return plan.play(range(800), Watch()).summary.sums["cost"][2]

    assert cost(0, "greedy-money") > 0 == cost(6, "balanced:poor=0")  # the second never rerolls


@pytest.fixture(scope="module")
def judge(default):
    run = Manifest.model_validate_json((default[1] / "run.json").read_text())
    rules, request = load_rules(), Request.model_validate(run.request)

    def plan_of(bot, seed):
        return SamplePlan(rules, (find_bot(bot, rules.game),), 4, seed, seating=Seating.OWN_DICE)

    @cache
    def summary_of(part):
        bot = "greedy-money" if part.which == CASUAL else request.ladder[part.which]
        return plan_of(bot, 0).play(range(12_000), Watch()).summary

    def judged(bot, games, seed):
        plan = plan_of(bot, seed)
        results = plan.results(grid := Grid(plan.orders, 1, range(games)), Watch())
        played = zip((grid.in_order(results.score) / 2).tolist(), grid.in_order(results.rounds).tolist(), strict=True)
        reading = Reading(games=[Playtest(scores=scores, in_seat_order=True, rounds=n) for scores, n in played])
        return playtests.answer(Evidence(run, request, 4, summary_of), reading).facts["playtests"]

    return judged


@pytest.mark.parametrize("bot", ["random", "adept:noise=20", "balanced", "adept:noise=5", "adept"])
def test_playtests_of_a_known_bot_are_matched_to_its_rung(judge, bot):
    assert judge(bot, 80, 1)["resembles"] == bot


def test_playtests_of_the_same_rules_seldom_differ_and_a_few_are_too_few(judge, monkeypatch):
    monkeypatch.setattr(playtests, "SAMPLES", 2000)
    assert np.mean([bool(judge("balanced", 20, seed)["differs"]) for seed in range(1, 61)]) <= 0.05
    assert judge("balanced", 4, 1)["resembles"] is None and judge("chapel-rusher", 200, 1)["differs"]


def test_a_range_of_wins_stays_between_none_and_all():
    """With few simulated games, the range is widened by much."""
    seen = {"seat_0": np.array([0.0, 0, 0, 1, 0, 0])}
    for counts in [9, 1], [1, 9]:
        simulated = Summary({}, {"seat_0": np.array([[0, playtests.WHOLE_WIN], counts])})
        expected = playtests._fit(seen, simulated, {"seat_0": 1 / playtests.WHOLE_WIN}, 0).expected["seat_0"]
        assert 0 <= expected.low < expected.high <= 1


def test_noise_adds_no_changes_of_lead():
    """Each of eight sets of 128 endings is set against all 1,024. Uncorrected, they have 0.1 more changes."""
    rules = load_rules()
    plan = course.CoursePlan(rules, (find_bot("balanced", rules.game),), 4, 0, seating=Seating.OWN_DICE)
    grid = Grid(plan.orders, 1, range(512))
    moments = course._paused_at_rounds(plan.begin(grid, Watch()), rules.game.probes.cards.phases[0])
    ends = (imagined_ends(plan, moment, grid, 1024) for moment in moments)
    halves = np.array([each.reshape(16, 64, *each.shape[1:]).mean(axis=1) for each in ends]).swapaxes(0, 1)
    sets = halves.reshape(8, 2, *halves.shape[1:])
    nearly_true = course.lead_changes(sets.mean(axis=0)).mean()
    assert np.mean([course.lead_changes(each).mean() for each in sets]) == pytest.approx(nearly_true, abs=0.04)


@pytest.mark.parametrize("name", ["nobody-scores", "one-heart"])
def test_degenerate_rules_get_no_sentence_without_a_figure(name, brief_learning):
    text = " ".join(repr(analyse(rules=DATA / "rules" / f"{name}.toml", games=300)).split())
    assert "lasted beyond its first round" in text and "nobody filled" in text
    assert not re.search(r"no games|\bnan\b|far behind|0\.0–100\.0|\(-\d", text)
    assert all(float(value) >= float(reach) for value, reach in re.findall(r"([\d.]+) ±([\d.]+) of them", text))
    assert ("largest source of points" in text) == (name == "one-heart")


@pytest.mark.filterwarnings("ignore:Playtests")
def test_every_result_says_what_was_read_and_its_command_reads_the_same(cli, without_plots):
    rows = "".join(f"{n},{4 + n % 7},{5 + n % 5},{45 + n % 4}\n" for n in (3, 5, 6, 8, 9, 12))
    write("scores.csv", f"Game,Ann,Bo,Dice used\n{rows}Average,7,7,46")
    line = "analyse --game ship-captain-crew --games 200 --playtests scores.csv"
    assert 'add --read-as "scores=Ann,Bo"\n' in cli(line, code=2).err
    shown = " ".join(cli(f"{line} --read-as scores=Ann,Bo --out run").out.split())
    for text in shown, Path("run/report.html").read_text(encoding="utf-8"):
        assert "Read 6 games of 2 players: scores from columns Ann and Bo; seats unknown." in text
        assert "Left out row 8: a summary" in text
    facts = bigday_sim.load("run").to_dict()
    read = facts["playtests"]["read"]
    assert read["by_players"] == [{"players": 2, "games": 6}] and read["score_columns"] == ["Ann", "Bo"]
    assert cli(*shlex.split(facts["command"])[1:], "--json").json["playtests"] == facts["playtests"]


def test_the_control_gives_its_mean_and_its_wins_by_seat():
    games = read_scores(DATA / "playtests" / "plays-start-position.csv", Subject("The Big Day"), Hints()).games
    seen = {name: values.mean() for name, values in playtests._observed(games, 3).items()}
    assert seen["mean_score"] == pytest.approx(64.0, abs=0.05)
    assert [round(100 * seen[f"seat_{seat}"]) for seat in range(3)] == [44, 40, 17]


def test_playtests_that_cannot_be_compared_are_refused():
    with pytest.raises(InputError, match=r"has no game of 2 to 5 players\. Read 2 games of 1 player"):
        analyse(playtests=write("scores.csv", "game,score\n1,31\n2,40"))
    with pytest.raises(InputError, match="needs --playtests"):
        analyse(read_as={"scores": "Total"})
