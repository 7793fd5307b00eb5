"""`balance` in strong play, its fixes, and cards that act together."""

import shlex
from pathlib import Path

import numpy as np
import pytest

import bigday_sim
from bigday_sim import InputError, balance, load_rules, rebalance, tournament
from support import DATA, findings, write

pytestmark = pytest.mark.usefixtures("without_plots")

ADEPT = "adept:learn=4000"
ONLY_SWINGS = {"whole_game": 100, "favours_seat": 100, "favours_strategy": 100}
JACKPOT = "name,measure,points\nJackpot,dj,30\n"


def card(facts, name):
    return next(each for each in facts["cards"] if each["name"] == name)


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    return balance(out=folder), folder


def test_strong_play_leads_and_casual_play_stands_beside_it(default):
    result, folder = default
    facts, shown = result.to_dict(), repr(result)
    assert facts["strong"]["seats"][0]["win_rate"] > 0.48 > 0.38 > facts["seats"][0]["win_rate"]
    assert [bot["name"] for bot in facts["strong"]["bots"]][:3] == [
        f"adept:style={s}" for s in ("money", "chapel", "services")
    ]
    assert facts["sound"] is False and facts["judge"] == {"bot": "adept", "trusted": True}
    assert not any(each["undecided"] for each in (facts, *facts["cards"]))
    assert "the first player" in shown and not any(word in shown for word in ("seat 0", "forks", "could not be told"))
    assert list(result.strong.cards.index) == [each["name"] for each in facts["strong"]["cards"]]
    assert findings(bigday_sim.load(folder)) == findings(facts) and facts["together"] is None


def test_cake_dress_and_photo_measure_alike_in_strong_play(default):
    twins = [card(default[0].to_dict()["strong"], name) for name in ("Cake", "Dress", "Photo")]
    other = card(default[0].to_dict()["strong"], "Big Budget")
    for measure in "swing_ci", "all_tied_rate_ci", "rewarded_rate_ci":
        lows, highs = zip(*(each[measure] for each in twins), strict=True)
        assert max(lows) < min(highs) and max(highs) - min(lows) < 0.25
    assert other["all_tied_rate_ci"][1] < min(each["all_tied_rate_ci"][0] for each in twins)


def test_the_fix_for_the_seats_holds_on_another_seed(default):
    result, folder = default
    (fix,) = (fix for fix in result.to_dict()["fixes"] if fix["card"] is None)
    assert (
        fix["confirmed"] and fix["flag"] == "favours-seat" and load_rules(folder / "fixed.toml") == result.fixed_rules
    )
    for bots in ["adept"], []:
        seats = tournament(bots, players=4, games=40_000, seed=77, rules=folder / "fixed.toml").seats
        assert seats.win_rate.tolist() == pytest.approx([0.25] * 4, abs=0.05)


def test_a_fix_is_about_the_smallest_and_its_flags_work_on_a_candidate(cli):
    limits = " ".join(f"--threshold {name}={value}" for name, value in ONLY_SWINGS.items())
    line = f"balance --add {write('new.csv', JACKPOT)} --games 16k --check {ADEPT} {limits}"
    shown = cli(f"{line} --out run").out
    (fix,) = bigday_sim.load("run").to_dict()["fixes"]
    points = load_rules("run/fixed.toml")["cards.Jackpot.points"]
    assert (fix["card"], fix["flag"], fix["confirmed"]) == ("Jackpot", "swingy", True)
    assert fix["set"] == [f"cards.Jackpot.points={points}"] and f"Fix for Jackpot: {points} points, not 30." in shown
    fresh = cli(f"{line} --seed 5 --set {fix['set'][0]} --json").json
    assert card(fresh, "Jackpot")["flags"] == card(fresh["strong"], "Jackpot")["flags"] == fresh["fixes"] == []
    assert card(fresh["strong"], "Jackpot")["swing"] > 0.22 and fix["set"][0] in shlex.split(fresh["command"])


def test_a_card_that_strong_players_abuse_is_flagged_for_scripts_too():
    elope = {"name": "Elope", "when": "end", "measure": "party_rows >= 2 and guests = 0", "points": 40}
    facts = balance(add=elope, games=8000, check=ADEPT, thresholds=ONLY_SWINGS, fixes=False).to_dict()
    outer, strong = card(facts, "Elope"), card(facts["strong"], "Elope")
    assert "swingy" in strong["flags"] and "swingy" in outer["flags"] and "dead" not in outer["flags"]
    assert strong["rewarded_rate"] > 1.4 * outer["rewarded_rate"] and facts["sound"] is False


def test_a_goal_that_is_too_hard_is_lowered_and_a_hopeless_card_is_said_to_be():
    cards = [
        {"name": "Sixes", "when": "end", "measure": "sixes >= 6", "points": 5},
        {"name": "Same", "measure": "round"},
    ]
    result = balance(add=cards, games=16_000, check="adept:learn=300", thresholds=ONLY_SWINGS)
    (fix,) = result.fixes.itertuples()
    assert fix.card == "Sixes" and fix.confirmed and fix.set[0].startswith("cards.Sixes.measure='sixes >= ")
    assert result.to_dict()["unmended"] == ["Same"] and "No number will do for Same" in repr(result)


def test_a_prize_that_everyone_wins_in_different_amounts_is_no_tie():
    band = {"name": "Band", "when": "end", "measure": "round > 0", "points": "3 * dj"}
    found = card(balance(add=band, games=4000, check=False).to_dict(), "Band")
    assert found["rewarded_rate"] == 1 and found["all_tied_rate"] < 0.3 and found["swing"] > 0.2


def test_the_rewarded_rate_counts_players():
    cards = [{"name": "Easy", "measure": "round > 0"}, {"name": "Start", "measure": "money", "penalty": 0}]
    facts = balance(cards=cards, changes={"options.max_rounds": 1}, games=4000, check=False).to_dict()
    assert card(facts, "Easy")["rewarded_rate"] == 1 and 0.25 < card(facts, "Start")["rewarded_rate"] < 0.5


def test_new_cards_are_also_played_together():
    result = balance(add=DATA / "cards/fine-alone.csv", check=False, least_games=16_000)
    facts = result.to_dict()
    assert facts["strong"] is facts["fixes"] is facts["pairs"] is facts["judge"] is None
    rusher = result.together.loc["chapel-rusher"]
    assert (rusher.win_rate, rusher.effect) == pytest.approx((0.40, 0.11), abs=0.015)


def test_a_planted_pair_is_found_and_cards_that_do_nothing_make_none(cli):
    write(
        "new.csv",
        """
        name,when,measure,reward,penalty,nudges,points
        Gift,,guests,0,0,3,
        Hoard,end,cards_won >= 1,,,,10 * cards_won
        Blank,end,money,,,,
        """,
    )
    write("none.toml", "cards = []")
    facts = cli("balance --rules none.toml --add new.csv --pairs --no-check --games 12k --out run --json").json
    assert {tuple(pair["cards"]) for pair in facts["pairs"]} == {("Gift", "Hoard")} and facts["pairs"][0][
        "interaction_ci"
    ][0] * facts["pairs"][0]["interaction_ci"][1] > 0
    assert findings(bigday_sim.load("run")) == findings(facts)
    blanks = [{"name": name, "measure": "money", "reward": 0, "penalty": 0} for name in "ABC"]
    assert balance(cards=blanks, pairs=True, check=False, games=4000).to_dict()["pairs"] == []
    with pytest.raises(InputError, match="--pairs"):
        balance(cards=blanks[:1], pairs=True)


def test_a_deck_against_itself_seldom_differs_in_strong_play():
    options = {"cards": load_rules()["cards"][-1:], "games": 1200, "check": "adept:learn=300", "fixes": False}
    options["thresholds"] = ONLY_SWINGS | {"swingy": 200, "dead": 0}
    tries = [balance(seed=seed, against_seed=1000 + seed, **options).strong.differences for seed in range(20)]
    assert np.mean([each.clear.any() for each in tries]) <= 0.05


def test_against_names_the_rules_and_the_direction_and_shows_both_decks(cli):
    load_rules(changes={"options.start_money": [9, 0, 0, 0], "cards.Cake.points": 20}).save("old.toml")
    result = balance(against="old.toml", games=8000, check=False)
    facts, shown = result.to_dict(), " ".join(repr(result).split())
    assert [each["key"] for each in facts["changed_rules"]] == ["options.start_money", "cards.Cake.points"]
    assert "From the other rules to these" in shown and "the first player (down from" in shown
    assert "the second player (up from" in shown
    assert card({"cards": facts["other_cards"]}, "Cake")["swing"] > 2 * card(facts, "Cake")["swing"]


def test_several_table_sizes_share_one_grid():
    grid = balance(players="2-3", games=400, check=False).document().opening
    assert grid.columns == ["card", "2 players", "3 players"] and len(grid.rows) == 11


def test_a_run_that_was_stored_with_another_strong_bot_is_not_replaced(cli):
    line = "balance --game ship-captain-crew --games 200 --out run --json"
    cli(f"{line} --check random --check-games 100")
    assert "its settings differ in check" in cli(line, code=2).err
    assert cli("report run --json").json["check_bot"] == "random"


def test_rebalance_says_when_a_fix_holds_only_for_casual_players():
    vary = {"options.start_money.2": [0, 2], "options.start_money.3": [0, 3]}
    result = rebalance(vary=vary, aims="seats", trials=6, games=8000, check=ADEPT)
    assert result.met and result.met_in_strong_play is False and "only for casual players" in repr(result)


def test_rebalance_must_suit_every_number_of_players(cli):
    line = "rebalance --vary options.draft=left,snake --aim seats=4 --trials 3 --games 4k --no-check --json --players"
    assert cli(f"{line} 3").json["met"]
    both = cli(f"{line} 3-4").json
    assert not both["met"] and [table["aims"][0]["met"] for table in both["by_players"]] == [True, False]


def test_a_tournament_at_several_table_sizes(cli):
    facts = cli("tournament --players 2-3 --games 3k --out run --json").json
    assert findings(facts["by_players"][0]) == findings(tournament(players=2, games=3000))
    assert cli("tournament --players 2-3 --games 3k --out run --json").json["games_played_now"] == 0
    stored = bigday_sim.load("run")
    assert len(stored.bots) == 8 and "seats are far from level" in repr(stored) and Path("run/report.html").exists()
    assert "3-players" in cli("replay run --id 0", code=2).err
    assert "far from level" not in repr(tournament(games=20_000, changes={"options.start_money": [2, 3, 4, 5]}))
