from pathlib import Path

import numpy as np
import pytest

import bigday_sim
from bigday_sim import InputError, balance, load_rules, rebalance, sweep, tournament
from bigday_sim.studies.sweep import measures
from support import findings, write

pytestmark = pytest.mark.usefixtures("without_plots")

MEASURES = [name for name in measures.MEASURES if name not in ("scores", "chosen")]  # those are for users' games
QUICK = {"games": 12_000, "check": False}


@pytest.fixture(scope="module")
def default():
    return balance(check=False, least_games=16_000)


def card(result, name):
    return next(each for each in result.to_dict()["cards"] if each["name"] == name)


def test_the_default_deck_has_no_flag_but_the_game_favours_a_seat(default):
    facts = default.to_dict()
    assert facts["flags"] == ["favours-seat"] and not any(each["flags"] for each in facts["cards"])
    swings = [each["swing"] for each in facts["cards"]]
    assert swings == sorted(swings, reverse=True) and swings[-1] > 0.1 and swings[0] < 0.3
    assert sum(ending["rate"] for ending in facts["endings"]) == pytest.approx(1)
    assert facts["half_time_leader_wins"] > 0.3 and default.areas.cost_low["money"] > 0.1


def test_swing_is_what_the_stored_games_show_when_a_card_decides_one_round():
    """With one round and no other stake, voiding the card leaves the scores without its points."""
    prize = {"name": "Prize", "measure": "guests", "points": 100, "reward": 0, "penalty": 0}
    wins, groups, plain = 0, 0, {"options.max_rounds": 1, "cards": [prize | {"points": 0}]}
    changes = plain | {"cards": [prize]}
    for game in range(400):
        record = bigday_sim.replay(id=game, bots=["random"], players=4, changes=changes)
        voided = bigday_sim.replay(write("game.txt", record.to_text()), rules=load_rules(changes=plain)).position
        real, guests = record.position, np.array([sheet.pink_guests + sheet.blue_guests for sheet in voided.sheets])
        gain = [(s in real.winners) / len(real.winners) - (s in voided.winners) / len(voided.winners) for s in range(4)]
        members = np.array([guests == guests.max(), guests == guests.min()]) * (np.ptp(guests) > 0)
        wins, groups = wins + members @ gain, groups + members.sum(axis=1)
    found = card(balance("random", changes=changes, games=400, check=False), "Prize")
    reward, penalty = wins / groups
    assert [found["reward_effect"], found["penalty_effect"]] == pytest.approx([reward, penalty]) and reward > 0.3
    assert found["swing"] == pytest.approx(reward - penalty)


def test_least_games_narrow_the_intervals_and_no_more_are_played_than_the_flags_need(default):
    assert (default.effects.effect_high - default.effects.effect).max() < 0.01
    assert (default.cards.swing_high - default.cards.swing).max() < 0.02
    settled = balance(check=False)
    assert settled.cards.resolutions.max() < 8000 and not settled.cards.undecided.any()


def test_cake_dress_and_photo_measure_alike(default):
    twins = [card(default, name) for name in ("Cake", "Dress", "Photo")]
    for measure in "swing_ci", "all_tied_rate_ci", "rounds_effect_ci":
        lows, highs = zip(*(each[measure] for each in twins), strict=True)
        assert max(lows) < min(highs) + 0.005


def test_an_effect_is_the_win_rate_with_the_card_less_that_without():
    deck = [each for each in load_rules()["cards"] if each["name"] != "Nest Egg"]
    two = {"games": 4000, "players": 2}
    whole, without = (tournament("greedy-money", "balanced", changes=each, **two) for each in ({}, {"cards": deck}))
    effects = [
        bot["effect"] for bot in card(balance("greedy-money", "balanced", check=False, **two), "Nest Egg")["bots"]
    ]
    assert effects == pytest.approx((whole.bots.win_rate - without.bots.win_rate).tolist()) and effects[0] > 0.005


def test_25_points_is_swingy_ranks_first_and_holds_for_expert(cli):
    limits = "--threshold whole_game=100 --threshold favours_seat=100 --threshold favours_strategy=100"
    write("one.csv", "name,measure,points,copies\nCake,cake,25,1\nBand,dj,0,9\n")
    with pytest.warns(UserWarning, match="other rules"):
        facts = cli(
            f"balance --cards one.csv --games 12k --check expert --check-games 3000 --no-fixes {limits} --json"
        ).json
    assert facts["cards"][0]["name"] == "Cake" and "swingy" in facts["cards"][0]["flags"]
    (finding,) = (each for each in facts["findings"] if (each["card"], each["flag"]) == ("Cake", "swingy"))
    assert finding["check"] == "held" and facts["judge"] == {"bot": "expert", "trusted": True}


def test_a_double_reward_swings_about_twice_as_much_as_its_twin():
    result = balance(changes={"cards.Cake.reward": 2}, check=False, least_games=16_000)
    assert 1.6 < card(result, "Cake")["swing"] / card(result, "Dress")["swing"] < 3


def test_a_card_with_no_stakes_is_dead_and_nothing_else():
    dead = card(balance(changes={"cards.Nest Egg.reward": 0, "cards.Nest Egg.penalty": 0}, **QUICK), "Nest Egg")
    assert dead["flags"] == ["dead"] and dead["swing"] == 0


def test_casual_bots_differ_in_skill_so_only_a_card_can_favour_one():
    result = balance(changes={"cards": [{"name": "Nest Egg", "measure": "money", "copies": 10}]}, **QUICK)
    assert result.bots.win_rate_low["greedy-money"] > 0.3 and "favours-strategy" not in result.to_dict()["flags"]
    assert "favours-strategy" in card(result, "Nest Egg")["flags"] and "greedy-money" in " ".join(result.verdict)


def test_a_deck_against_itself_on_other_dice_seldom_differs():
    two_cards = {"changes": {"cards": load_rules()["cards"][-2:]}, "games": 1200, "check": False, "jobs": 1}
    tries = [balance(seed=seed, against_seed=1000 + seed, **two_cards).differences.clear.any() for seed in range(40)]
    assert np.mean(tries) <= 0.05


def test_candidates_swaps_and_other_rules(cli):
    write("new.csv", "name,measure,points\nBand,dj,25\nFlowers,guest gap,0\n")
    facts = cli("balance --add new.csv --replace Cake=Flowers --games 6k --no-check --json").json
    names = [each["name"] for each in facts["cards"]]
    assert names[0] == "Band" and facts["cards"][0]["candidate"] and "Flowers" in names and "Cake" not in names
    write("poor.toml", "[options]\nin_law_pays = false\n")
    assert balance(against="poor.toml", **QUICK).differences.clear["greedy-money"]
    with pytest.raises(InputError, match="did you mean 'Cake'"):
        balance(add="new.csv", replace={"Caek": "Band"})


def test_every_table_size_and_a_threshold(cli):
    facts = cli("balance --players 2-5 --games 4k --no-check --threshold swingy=5 --out run --json").json
    assert [table["players"] for table in facts["by_players"]] == [2, 3, 4, 5]
    assert "swingy" in facts["cards"][0]["flags"]
    assert findings(bigday_sim.load("run")) == findings(facts)


def test_the_first_screen_is_short_and_the_rest_is_behind_a_flag(cli):
    line = "balance greedy-money balanced --games 4k --check adept:learn=0 --no-fixes"
    brief, shown = cli(line).out, " ".join(cli(f"{line} --details").out.split())
    assert len(brief.splitlines()) < 16 and "uneven seats: the first player wins" in brief and "seat 0" not in shown
    assert "Cards, by swing" not in brief and shown.index("uneven seats") < shown.index("Cards, by swing")
    assert "Casual play is greedy-money and balanced. In strong play adept:learn=0 has every seat." in shown


def test_a_sweep_plays_each_value_on_the_same_dice(cli):
    facts = cli("sweep --vary cards.Cake.points=0..10:5 --games 8k --out run --json").json
    table = bigday_sim.load("run").table.set_index(["measure", "series", "cards.Cake.points"]).value.sort_index()
    assert table["swing", "Cake"].is_monotonic_increasing and len(facts["rows"]) == len(table)
    alone = tournament(games=8000, changes={"cards.Cake.points": 5}).bots.win_rate["balanced"]
    assert table["win_rates", "balanced", 5] == pytest.approx(alone)


def test_a_sweep_of_two_keys_with_every_measure():
    vary = {"options.all_tied": "both,nothing", "cards.Cake.reward": [1, 2]}
    result = sweep(vary=vary, measures=MEASURES, games=400)
    assert set(result.table.measure) == set(result.plot_names) == set(MEASURES)
    point = result.table[(result.table["options.all_tied"] == "nothing") & (result.table["cards.Cake.reward"] == 2)]
    alone = balance(changes={"options.all_tied": "nothing", "cards.Cake.reward": 2}, games=400, check=False)
    facts, cake = alone.to_dict(), card(alone, "Cake")
    expected = {
        "win_rates": alone.bots.win_rate,
        "seats": alone.seats.win_rate,
        "spread": [facts["strategy_spread"], facts["seat_spread"]],
        "rounds": [facts["mean_rounds"]],
        "margin": [facts["mean_margin"]],
        "endings": [ending["rate"] for ending in facts["endings"]],
        "areas": alone.areas.cost,
    }
    for name, values in expected.items():
        assert point.value[point.measure == name].tolist() == pytest.approx(list(values)), name
    # A sweep forks a quarter of its games, and seats the bots in every order, where a verdict takes only a few.
    forked = balance(changes={"options.all_tied": "nothing", "cards.Cake.reward": 2}, games=100, check=False)
    keys = {"swing": "swing", "reward": "reward_effect", "penalty": "penalty_effect", "all_tied": "all_tied_rate"}
    for name, key in keys.items():
        assert point.value[point.measure == name].tolist() == pytest.approx([card(forked, "Cake")[key]]), name
    assert point.value[point.measure == "half_time"].item() == pytest.approx(forked.to_dict()["half_time_leader_wins"])
    effects = {"bot_effects": cake["bots"], "seat_effects": cake["seats"]}
    for name, rows in effects.items():
        assert point.value[point.measure == name].tolist() == pytest.approx([r["effect"] for r in rows], abs=0.08)
    assert point.value[point.measure == "length_effect"].item() == pytest.approx(cake["rounds_effect"], abs=0.2)


def test_rebalance_levels_the_seats_with_start_money_and_keeps_the_comments(cli):
    facts = cli("rebalance --vary options.start_money=0..10 --aim seats --games 15k --no-check --json").json
    assert facts["met"] and sum(change["after"] for change in facts["changes"]) <= 8
    assert "# dollars gained for each reroll" in Path("rebalanced.toml").read_text()
    seats = tournament(rules="rebalanced.toml", games="200k", seed=99).seats.win_rate
    assert seats.tolist() == pytest.approx([0.25] * 4, abs=0.03)


def test_rebalance_levels_a_sheet_that_one_strategy_dominates():
    rules = load_rules(changes={"chapel.rows.3.points": 22})
    assert tournament(rules=rules, games="20k").bots.win_rate_low["chapel-rusher"] > 0.5
    vary = {"chapel.rows.3.points": "0..22", "chapel.rows.2.points": "0..8"}
    result = rebalance(rules=rules, vary=vary, aims="strategies", trials=50, games="10k", check=False)
    rates = tournament(rules=result.rules, games="200k", seed=99).bots.win_rate
    assert result.met and rates.tolist() == pytest.approx([0.25] * 4, abs=0.05)


def test_rebalance_says_when_its_aims_are_not_met():
    result = rebalance(vary={"cards.Cake.points": "0..2"}, aims=["rounds=20..30"], trials=4, games=500, check=False)
    assert not result.met and "NOT met" in repr(result)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sweep", "--vary"),
        ("sweep --vary options.start_money=6..0", "--vary"),
        ("sweep --vary options.max_rounds=0..3", "max_rounds must be at least 1"),
        ("sweep --vary options.max_rounds=1..3 --measure swnig", "did you mean 'swing'"),
        ("rebalance --vary options.max_rounds=1..3", "--aim"),
        ("rebalance --vary options.max_rounds=1..3 --aim seat", "did you mean 'seats'"),
        ("rebalance --lock Caek", "did you mean 'Cake'"),
        ("rebalance --no-check", "leave out --no-check"),
        ("rebalance --add x.csv --vary options.max_rounds=1..3 --aim seats", "--add is for mending a whole deck"),
        ("balance --games 100 --least-games 200", "--least-games"),
        ("balance --threshold swngy=3", "did you mean 'swingy'"),
        ("balance --players 1-3", "2 to 5 players"),
        ("balance --game ship-captain-crew --add x.csv", "has no cards"),
    ],
)
def test_a_wrong_flag_gets_one_sentence(cli, line, message):
    error = cli(line, code=2).err
    assert message in error and error.count("\n") == 1


def test_a_report_says_what_its_candidate_is_and_that_the_whole_game_is_without_it():
    result = balance(add={"name": "Album", "measure": "photo + pink guests", "points": 15}, **QUICK)
    page = result.save_report("report").read_text(encoding="utf-8")
    assert "pink guests" in page and "Each is judged alone" in page
    assert result.to_dict()["candidates"][0]["points"] == 15 and "Even without the new cards" in page


def test_too_few_games_are_not_a_pass(default):
    result = balance(changes={"cards.Cake.points": 25}, games=8, check=False)
    assert "swingy" in card(result, "Cake")["undecided"] and result.sound is not True
    assert "Undecided, since --games ran out" in repr(result) and "In line" not in repr(result)
    assert card(default, "Cake")["undecided"] == []


def test_an_export_never_overwrites_a_deck(cli):
    write("deck.csv", "Name;Measure\nFeast;food\n")
    assert "would overwrite" in cli("balance --cards deck.csv --export deck.csv", code=2).err
    with pytest.raises(InputError, match="would overwrite"):
        tournament(games=4, out="run").export("deck.csv")
    assert Path("deck.csv").read_text() == "Name;Measure\nFeast;food\n"
    for _ in range(2):
        cli("balance --games 40 --no-check --export cards.csv")


@pytest.mark.parametrize(
    ("study", "arguments"),
    [
        (sweep, {"vary": "cards.Cake.points=0..2"}),
        (sweep, {"vary": {"cards.Cake.points": 3}}),
        (rebalance, {"vary": ["options.start_money"], "aims": "seats"}),
        (bigday_sim.tune, {"bot": "balanced", "vary": {"money": 3}}),
        (tournament, {"changes": ["cards.Cake.points=3"]}),
        (tournament, {"rules": {"options": {}}}),
        (balance, {"replace": "Cake=Band"}),
        (balance, {"thresholds": 30}),
    ],
)
def test_an_argument_of_the_wrong_shape_is_named(study, arguments):
    with pytest.raises(InputError, match="|".join(arguments)):
        study(**arguments)


def test_an_unknown_keyword_gets_the_nearest():
    with pytest.raises(TypeError, match="did you mean 'check'"):
        balance(no_check=True)
