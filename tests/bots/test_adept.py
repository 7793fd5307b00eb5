import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import adept as measured
import bigday_sim
import reference
from bigday_agents.big_day.adept.bot import FEATURES, SHIPPED, adept
from bigday_agents.learning import learning_bot, network, training
from bigday_agents.learning.actor_critic import ActorCritic
from bigday_agents.learning.chances import Judge, shared_out
from bigday_agents.learning.perceptron import CEILING, as_inputs
from bigday_agents.learning.returns import find_returns
from bigday_agents.learning.weights import decode, encode
from bigday_sim import InputError, load_rules, tournament
from bigday_sim.compiler.layout import address
from bigday_sim.compiler.native import native
from bigday_sim.core.learning import Lesson
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs
from bigday_sim.engine.bot_instance import BotInstance, StopFlag
from bigday_sim.loading.registry import find_bot
from findings import expanded
from support import DATA, ONE_MOVE_FROM_A_WIN, findings, next_move, rows_of, write

pytestmark = pytest.mark.usefixtures("without_plots")

UNPAID = {"options.in_law_pays": False}
QUICK = "adept:learn=600"
WINDOW_SHOPPING = {"name": "Window Shopping", "when": "end", "measure": "open_services = 6", "points": 50}
THINK_PINK = {"name": "Think Pink", "measure": "pink_dice", "points": 30, "copies": 4}
HEAD_START = {"name": "Head Start", "when": "first", "measure": "rows >= 1", "reward": 0, "points": 3}


def lowest_rate(bot, field, games, **options):
    return tournament(bot, field, games=games, seed=21, **options).bots.win_rate_low.iloc[0]


def with_cards(*cards):
    return load_rules(cards=[*load_rules()["cards"], *cards])


def lesson_on(*cards, jobs=1, attempt=0):
    versions = [with_cards(), *map(with_cards, cards), with_cards(*cards)]
    return Lesson([rules.for_players(4) for rules in versions], jobs, False, attempt)


@pytest.fixture
def no_weights_cached(monkeypatch, tmp_path):
    monkeypatch.setattr(learning_bot, "cache_folder", lambda: tmp_path / "cache")


@pytest.fixture
def forbid_learning(monkeypatch):
    return lambda: monkeypatch.setattr(training, "Training", None)


def test_it_beats_the_reference_field_and_the_experts(forbid_learning):
    forbid_learning()
    assert lowest_rate("adept", reference.FIELD, 20_000) > 0.68
    assert lowest_rate("adept", ["expert"] * 3, 6000) > 0.25


@pytest.mark.parametrize("players", [2, 3, 5])
def test_it_ships_with_weights_for_every_table(players, forbid_learning):
    forbid_learning()
    rates = tournament("adept", "adept:style=chapel", "balanced", players=players, games=6000).bots
    assert rates.win_rate_low.iloc[:2].min() > rates.win_rate_high["balanced"]


def test_more_noise_wins_less():
    rates = tournament("adept", "adept:noise=10", "adept:noise=20", "adept:noise=40", games=8000).bots
    assert (rates.win_rate_low.to_numpy()[:-1] > rates.win_rate_high.to_numpy()[1:]).all()


def test_styles_that_learn_new_rules_stay_as_strong_as_the_shipped_ones():
    """From scratch, services wins about 40% here, which makes the chapel look favoured. Long training gives 51%."""
    bots = [*(f"adept:style={style}" for style in ("money", "chapel", "services")), "adept"]
    rules = expanded().changed({"options.start_money": [0, 2]})
    rates = tournament(bots, players=2, rules=rules, games=12_000).bots.win_rate
    assert rates["adept:style=services"] > 0.45 and rates["adept:style=chapel"] < 0.55


@pytest.mark.parametrize(("style", "namesake"), measured.NAMESAKES.items())
def test_a_style_spends_more_on_its_area_and_beats_its_namesake(style, namesake):
    plain, styled = (measured.dice_spent(bot, 1024)[style] for bot in ("adept", f"adept:style={style}"))
    assert styled.low > plain.high + 0.04 and lowest_rate(f"adept:style={style}", [namesake] * 3, 2000) > 0.4


def test_it_learns_other_rules_unasked_and_only_once(no_weights_cached, forbid_learning):
    with pytest.warns(UserWarning, match="has not learned these rules"):
        unlearned = tournament("adept:learn=15000", "adept:learn=0", players=4, games=20_000, changes=UNPAID).bots
    assert unlearned.win_rate_low.iloc[0] > unlearned.win_rate_high.iloc[1]
    forbid_learning()
    assert lowest_rate("adept:learn=15000", reference.FIELD, 8000, changes=UNPAID) > 0.55
    tournament("adept", games=4, changes={"cards.Cake.name": "Gateau"})


@pytest.mark.parametrize("rules", [with_cards(measured.ONES), expanded()], ids=["ones", "expansion"])
def test_it_exploits_new_cards_better_than_before_it_learned(rules, no_weights_cached):
    with pytest.warns(UserWarning, match="has not learned these rules"):
        assert lowest_rate("adept", ["adept:learn=0"] * 3, 8000, rules=rules) > 0.275


def test_it_chases_a_wild_card_only_in_the_versions_that_have_it(no_weights_cached, forbid_learning):
    content = adept.learner.adapt(adept, lesson_on(WINDOW_SHOPPING, THINK_PINK, HEAD_START))
    Path("weights.json").write_bytes(content)
    forbid_learning()
    weights, taught = decode(FEATURES, content)[4], "adept:weights=weights.json"
    unaware = FEATURES.playing_with(weights.policy)
    assert lowest_rate(taught, [unaware] * 3, 4000, rules=with_cards(WINDOW_SHOPPING)) > 0.3
    assert lowest_rate(taught, [unaware] * 3, 4000, rules=with_cards(THINK_PINK)) > 0.3
    assert lowest_rate(taught, ["adept"] * 3, 20_000) > 0.235
    assert weights.policy_for(with_cards(HEAD_START).for_players(4).rules) is weights.policy


def test_an_adaptation_depends_on_its_attempt_and_not_on_the_number_of_cores(no_weights_cached):
    def learned(**options):
        shutil.rmtree("cache", ignore_errors=True)
        return adept.learner.adapt(adept.using(learn=2000, style="money"), lesson_on(THINK_PINK, HEAD_START, **options))

    first = learned(jobs=1)
    assert decode(FEATURES, first)[4].leanings
    assert learned(jobs=2) == first != learned(attempt=1)


def test_a_style_is_learned_again_from_weights_that_differ_only_in_that_style(no_weights_cached):
    tables = decode(FEATURES, SHIPPED.read_bytes())
    other = replace(tables[4], styles={**tables[4].styles, "money": tables[4].styles["chapel"]})
    Path("other.json").write_bytes(encode(FEATURES, {4: other}))
    setup = load_rules(changes={"options.in_law_pays": False}).for_players(4)
    bots = [find_bot(f"adept:style=money,learn=64{more}", setup.game) for more in ("", ",weights=other.json")]
    first, second = (bot.learner.adapt(bot, Lesson([setup], jobs=1, progress=False)) for bot in bots)
    assert first != second


def test_chances_under_new_rules_are_learned_when_they_are_first_asked_for(no_weights_cached):
    rules = with_cards(THINK_PINK)
    setup = rules.for_players(4)
    taught = replace(adept, learned=adept.learner.adapt(adept, Lesson([setup], 1, False)))
    stale = decode(FEATURES, taught.learned)[4]
    before = set(Path("cache").iterdir())
    view = bigday_sim.replay(id=0, bots=["balanced"], players=4, rules=rules).steps[60].before
    given = adept.learner.chances(taught, view, 0)
    (path,) = set(Path("cache").iterdir()) - before
    fresh, judge = decode(FEATURES, path.read_bytes())[4], Judge(FEATURES, setup, stale.policy)
    assert given == pytest.approx(judge.chances(fresh.chances, view, 0))

    played = judge.positions(0, range(1024))
    errors = [shared_out(each.chances, played.inputs) - played.shares[played.games] for each in (fresh, stale)]
    assert np.mean(errors[0] ** 2) < 0.98 * np.mean(errors[1] ** 2)


def test_its_chances_are_calibrated():
    said, happened = measured.calibration(8192).values()
    assert max(abs(said[tenth].value - happened[tenth].value) for tenth in said) < 0.03


def test_the_integer_network_gives_the_prices_of_the_float_one():
    setup, policy = load_rules().for_players(4), decode(FEATURES, SHIPPED.read_bytes())[4].policy
    runner = BlockRunner(setup, [bot := FEATURES.playing_with(policy)], 0)
    runner.load(plain_jobs(16), 1)
    runner.context["single_step"] = True
    for _ in range(40):
        runner.play()
    work = FEATURES.player(BotInstance(bot, setup, StopFlag()), policy, None)

    def kernel(player: FEATURES.workspace):
        network.find_prices(player, len(player.prices))

    native(FEATURES.describe)(work, address(runner.blocks["state"]), setup.packed, 0)
    native(kernel)(work)
    first, second = (np.vstack([np.rint(each[:-1] * 64) / 64, each[-1]]) for each in policy)
    hidden = np.clip(as_inputs(work["inputs"][0, : FEATURES.inputs, :16].T) @ first[:-1] + first[-1], 0, CEILING)
    outputs = (
        work["prices"][0, : FEATURES.usual_prices, :16].T * 2.0**FEATURES.shifts / (network.UNIT * network.WEIGHT_UNIT)
    )
    assert outputs.std() > 1 and np.abs(outputs - hidden @ second[:-1] - second[-1]).max() < 0.3


@pytest.mark.parametrize("rules", [load_rules(), expanded()], ids=["default", "expansion"])
def test_keeping_prices_for_a_turn_changes_no_move(rules):
    bot = FEATURES.playing_with(decode(FEATURES, SHIPPED.read_bytes())[4].policy)

    def forgetful(instance):
        work = bot.prepare(instance)
        work["keeps_prices"] = False
        return work

    kept, fresh = (
        tournament(each, players=4, games=2000, rules=rules) for each in (bot, replace(bot, prepare=forgetful))
    )
    assert findings(kept) == findings(fresh)


@pytest.mark.parametrize("bot", ["adept:learn=0", "mcts:sims=32,playout=adept"])
@pytest.mark.filterwarnings("ignore:adept has not learned")
def test_it_takes_a_win_that_is_one_move_away(bot):
    assert next_move(bot, ONE_MOVE_FROM_A_WIN) == "B1 party"


def test_a_run_keeps_its_weights_and_never_learns_again(cli, no_weights_cached, forbid_learning):
    line = f"tournament {QUICK} {QUICK},style=money balanced --set options.start_money=2 --out"
    cli(f"{line} whole --games 60")
    cli(f"{line} run --games 30")
    shutil.rmtree("cache")
    forbid_learning()
    cli(f"{line} run --games 60")
    assert rows_of("run").equals(rows_of("whole")) and bigday_sim.replay("run", id=59).position.over
    assert "The notable games are not shown" not in Path("run/report.html").read_text(encoding="utf-8")
    next(Path("run/weights").iterdir()).write_text("{}")
    assert "weights of adept" in cli(f"{line} run --games 90", code=2).err


def test_learning_gives_the_same_weights_on_any_number_of_cores_and_after_ctrl_c(cli, monkeypatch):
    line = "train --bot adept --players 2 --games 1024 --set options.start_money=2"
    bot = cli(f"{line} --jobs 1 --json").json["bot"]
    step = ActorCritic.step

    def interrupted(self, number, *more):
        if number == 5:
            raise KeyboardInterrupt
        step(self, number, *more)

    with monkeypatch.context() as patched:
        patched.setattr(training, "SAVE_EVERY", 2)
        patched.setattr(ActorCritic, "step", interrupted)
        cli(f"{line} --jobs 2 --out again.json", code=130)
    assert Path("again.json.checkpoint").exists()
    cli(f"{line} --jobs 2 --out again.json")
    assert bot == "adept:weights=adept-weights.json"
    assert Path("again.json").read_bytes() == Path("adept-weights.json").read_bytes()
    monkeypatch.setattr(training, "Training", None)
    assert tournament(bot, games=4, changes={"options.start_money": 2}).to_dict()["caveats"] == []


def test_a_stored_run_and_its_weights_still_play_the_same(cli, forbid_learning):
    shutil.copytree(DATA / "adept-1", "run")
    forbid_learning()
    stored = json.loads(Path("run/run.json").read_text())
    assert all(bigday_sim.replay("run", id=game).position.over for game in range(stored["games"]))
    cli(*stored["command"].split()[1:], "--games", 40, "--out", "run")
    weights = next(Path("run/weights").iterdir())
    assert lowest_rate(f"adept:weights={weights}", ["balanced"], 400, changes=UNPAID) > 0.5


def test_mcts_plays_out_with_a_bot_from_a_file_but_a_stored_run_never_loads_it(cli):
    cli("new-bot mine --style compiled")
    bot = "mcts:sims=8,playout=mine.py:mine"
    cli(f"tournament {bot} random --games 2 --out run")
    assert "name it again" in cli("replay run --id 0", code=2).err
    cli(f"replay run --id 0 --bot {bot}")


def test_a_review_and_a_hint_play_out_only_a_short_list():
    review = bigday_sim.review(DATA / "vectors/default-3-players.txt")
    assert "by adept" in repr(review) and np.allclose(review.chances.chance.unstack().sum(axis=1), 1)
    assert len(review.mistakes) and (review.mistakes.cost_low > 0).all()


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("adept:style=chappel", "did you mean 'chapel'"),
        ("adept:noise=101", "noise"),
        ("adept:weights=none.json", "none.json"),
        ("adept:weights=w.json", r"w\.json is not adept's weights"),
    ],
)
def test_a_wrong_setting_is_named(bot, message):
    write("w.json", '{"format": 1, "bot": "adept", "game": "big-day", "players": {"2": {"rules": []}}}')
    with pytest.raises(InputError, match=message):
        tournament(bot, games=4)


def test_only_a_learning_bot_can_be_trained(cli):
    assert "name adept or expert" in cli("train --bot balanced", code=2).err


def test_returns_of_a_long_game_follow_their_recursion():
    values, expected = np.random.default_rng(0).random(700, np.float32), [1.0]
    for value in values[:0:-1]:
        expected.append(0.1 * value + 0.9 * expected[-1])
    found = find_returns(np.zeros(700, int), values, np.ones((1, 1)), 0.9)
    assert found == pytest.approx(expected[::-1], abs=1e-5)
