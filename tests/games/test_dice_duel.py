from itertools import combinations

import pytest

import bigday_sim
from bigday_sim import InputError, balance, compare, load_rules, tournament
from bigday_sim.rules.toml_text import inline
from support import legal, next_move, position

GAME = "dice-duel"


def duel(first, second, lines, players=2, **options):
    """Even seats have the fighter `first`, and odd seats `second`."""
    roster = inline([{"name": "A", **first}, {"name": "B", **second}])
    sets = {"fighters": (["A", "B"] * 4)[:players], **options}
    header = "".join(f"set options.{key} = {inline(value)}\n" for key, value in sets.items())
    return position(f"game {GAME}\nplayers {players}\nset roster = {roster}\n{header}{lines}")


def dice(*sizes, **more):
    return {"dice": list(sizes), **more}


def test_moving_first():
    start = dice(4, 8, 20), dice(6, 10, 12), "roll d4:2 d8:5 d20:9 vs d6:2 d10:5 d12:7"
    view = duel(*start)
    assert (view.to_move, view.points) == (1, [16, 14])
    assert legal(view) == [
        *("d10:5 take d4:2", "d10:5 take d8:5", "d12:7 take d4:2", "d12:7 take d8:5"),
        *("d6:2 d12:7 take d20:9", "d6:2 take d4:2"),
    ]
    assert view.after("d6:2 d12:7 take d20:9").points == [6, 34]
    assert next_move("greedy", view) == "d6:2 d12:7 take d20:9"


def test_running_out_of_dice_to_compare():
    assert duel(dice(4), dice(4, 20), "roll d4:3 vs d4:3 d20:19").to_move == 1
    drawn = duel(dice(4), dice(6), "roll d4:3 vs d6:3")
    assert (drawn.rounds, drawn.scores, drawn.to_move) == (2, (0, 0), None)


def test_skill_only():
    view = duel(dice(4, 6, 8), dice(10, 12, 20), "roll d4:1 d6:3 d8:4 vs d10:8 d12:7 d20:6")
    assert view.points == [9, 21]
    assert {str(move): view.after(move).points for move in view.moves} == {
        "d6:3 d8:4 take d12:7": [21, 15],
        "d4:1 d6:3 d8:4 take d10:8": [19, 16],
    }


def test_a_pass_and_like_dice():
    view = duel(dice(6, 6), dice(8, 20), "roll d6:3 d6:3 vs d8:5 d20:7")
    assert (view.points, legal(view)) == ([6, 14], ["pass"])
    view = view.after("pass")
    assert legal(view) == ["d20:7 take d6:3", "d8:5 take d6:3"]
    assert [view.after(move).points for move in view.moves] == [[3, 20]] * 2


def test_winning_with_no_dice():
    view = duel(
        dice(4, 4, 6, 8),
        dice(10, 12, 20, 20, reserve=[4, 4, 6]),
        """roll d4:1 d4:4 d6:1 d8:1 vs d10:3 d12:2 d20:2 d20:2
        d4:4 take d12:2 -> d4:4
        d10:3 take d4:1 -> d10:3
        d4:4 take d20:2 -> d4:4
        d10:3 take d6:1 -> d10:3
        d4:4 take d20:2 -> d4:2
        d10:3 take d8:1 -> d10:3
        pass""",
    )
    assert len(view.moves) == 1
    view = view.after(view.moves[0])
    assert (view.points, view.scores, view.to_move) == ([52, 27], (1, 0), 1)
    assert legal(view) == ["power d4", "power d6", "power none"]


@pytest.mark.parametrize(("size", "points", "wins"), [(8, [14, 29], (0, 0)), (9, [14.5, 29], (1, 0))])
def test_a_draw_and_half_a_point(size, points, wins):
    view = duel(
        dice(4, "X", 20, swing=size),
        dice(4, 6, 10),
        f"""roll d4:1 d{size}:6 d20:1 vs d4:2 d6:2 d10:2
        d{size}:6 take d4:2 -> d{size}:6
        d10:2 take d4:1 -> d10:2
        d{size}:6 take d6:2 -> d{size}:6
        d10:2 take d20:1 -> d10:2""",
    )
    assert view.points == points
    view = view.after(f"d{size}:6 take d10:2")
    assert view.scores == wins and (view.to_move is None) == (wins == (0, 0))


def test_recruits_and_an_extra_turn():
    start = dice(4, recruits=[6, 10], ability="extra_turn"), dice(10, 12, 20)
    lines = "roll d4:2 vs d10:10 d12:8 d20:16\n"
    assert (duel(*start, lines).points, legal(duel(*start, lines))) == ([2, 21], ["d4:2 r6 take d12:8", "pass"])
    lines += "r6 d4:2 takes d12:8 -> d6:5 d4:1\n"
    assert (duel(*start, lines).points, legal(duel(*start, lines))) == ([17, 15], ["again", "done"])
    assert duel(*start, lines, abilities=False).to_move == 1
    view = duel(*start, lines + "again")
    assert legal(view) == ["d4:1 d6:5 r10 take d20:16", "pass"]
    assert view.after("d4:1 d6:5 r10 take d20:16").points == [42, 5]


def test_a_rerolled_one_is_rolled_once_more():
    lines = "roll d6:1 vs d4:1 d8:5\nd4:1 take d6:1"
    assert duel(dice(6, ability="reroll_ones"), dice(4, 8), lines).scores == (0, 1)
    lines = "roll d6:1 d8:4 vs d4:2 d8:5\nd8:4 take d4:2 -> d8:1\nreroll d8:1"
    assert duel(dice(6, 8, ability="reroll_ones"), dice(4, 8), lines).to_move == 1


ROUND_TO_B = "roll d20:1 vs d4:2\npass\nd4:2 take d20:1\n"


def test_double_reserve_and_swing():
    loser = dice("X", swing=20, reserve=[4, 4, 6], ability="double_reserve")
    choices = ["power d4", "power d4 d4", "power d4 d6", "power d6", "power none"]
    assert legal(duel(loser, dice(4), ROUND_TO_B)) == choices
    assert len(duel(loser, dice(4), ROUND_TO_B + "power d6 d4").moves) == 17
    view = duel(loser, dice(4), ROUND_TO_B + "power d6 d4\nswing 7\nroll d4:4 d6:6 d7:7 vs d4:1")
    assert view.reserve_of(0) == [4] and view.points == [8.5, 2]


def test_a_team_hands_over_and_catches_up_on_power_ups():
    teams = dice(20, reserve=[6]), dice(4)
    assert legal(duel(*teams, ROUND_TO_B, players=5)) == ["tag 2", "tag 4"]
    twice = ROUND_TO_B + "tag 2\npower none\n" + ROUND_TO_B + "tag 4\npower none\n"
    assert legal(duel(*teams, twice, players=5)) == ["power d6", "power none"]
    over = duel(*teams, twice + "power none\n" + ROUND_TO_B, players=5)
    assert (over.winners, over.scores) == ((1, 3), (0, 3, 0, 3, 0))


def test_the_round_limit_ends_endless_draws():
    view = duel(dice(1), dice(1), "roll d1:1 vs d1:1\n" * 2, max_rounds=2)
    assert view.over and view.winners == (0, 1)


def test_attacks_agree_with_a_plain_search_of_every_subset():
    checked = 0
    for game in range(0, 40, 2):
        for step in bigday_sim.replay(id=game, bots=["random"], game=GAME).steps:
            if step.move and ("take" in step.text or step.text == "pass"):
                mine, theirs = (step.before.dice_of((step.before.to_move + turn) % 2) for turn in (0, 1))
                attacks = {
                    f"{' '.join(map(str, group))} take {target}"
                    for count in range(1, len(mine) + 1)
                    for group in combinations(mine, count)
                    for target in theirs
                    if target.face and captures(group, target)
                }
                may_pass = all(" r" in attack for attack in attacks)
                assert legal(step.before) == sorted([*attacks, *["pass"] * may_pass])
                checked += 1
    assert checked > 400


def captures(group, target):
    if len(group) == 1:
        return group[0].face >= target.face
    return sum(not die.face for die in group) <= 1 and sum(die.face or die.size for die in group) == target.face


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"roster.Bramble.dice": [4] * 5}, "more than 8 dice"),
        ({"roster.Bramble.dice": [31]}, "size from 1 to 30"),
        ({"roster.Bramble.dice": ["X"]}, "needs `swing`"),
        ({"options.fighters": ["Brambel", "Marl"]}, "did you mean 'Bramble'"),
        ({"roster": [{"name": "Alone", "dice": [6]}]}, "the roster has 1 fighters"),
    ],
)
def test_an_impossible_roster_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        load_rules(game=GAME, changes=changes).for_players(2)


def test_every_fighter_wins_between_42_and_58_percent():
    result = balance(game=GAME, games="120k", seed=31337, out="run")
    assert len(result.tiers) == 24 and len(result.matchups) == 24 * 23
    assert result.tiers.win_rate_low.min() > 0.42 and result.tiers.win_rate_high.max() < 0.58
    assert bigday_sim.load("run").to_dict() == result.to_dict()


def test_a_planted_fighter_is_flagged():
    result = balance(game=GAME, games="20k", changes={"roster.Marl.dice": [30, 30, 30, 30]})
    assert {each["name"]: each["flags"] for each in result.to_dict()["fighters"] if each["flags"]} == {
        "Marl": ["too-weak"]
    }


def test_the_bots_rank_as_expected():
    assert compare("greedy", "random", game=GAME).verdict == "first"
    assert tournament("mcts:sims=64", "random", game=GAME, games=60).bots.win_rate_low.iloc[0] > 0.5


@pytest.mark.parametrize("flag", ["--against x.toml", "--check mcts", "--players 4"])
def test_a_flag_that_a_tier_list_cannot_use_is_refused(cli, flag):
    assert f"leave out {flag.split()[0]}." in cli(f"balance --game {GAME} {flag}", code=2).err


def test_a_roster_has_thresholds_as_a_deck_does(cli):
    facts = cli(f"balance --game {GAME} --games 20k --threshold too_strong=30 --json").json
    assert all(each["flags"] == ["too-strong"] for each in facts["fighters"])
    assert "choose from too_strong, too_weak" in cli(f"balance --game {GAME} --threshold dead=3", code=2).err
