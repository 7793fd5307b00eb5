"""Flags and arguments as people write them."""

import re
import shlex
import subprocess
import sys

import pytest

from bigday_sim import InputError, compare, solve, tournament, tune
from bigday_sim.base.shell import command_line
from bigday_sim.cli.main import COMMANDS
from bigday_sim.studies.common.arguments import game_count
from support import DATA, write

AWKWARD = ["Nest Egg", 'cards=[{name = "a b"}]', "it's", "a&b|c", 'say "a&b"', "$5", "%PATH%", "a b\\", '\\"', "", "~"]


@pytest.mark.parametrize(
    "line",
    [
        "sweep --vary cards.Cake.points=0,9 --vary cards.cake.points=1,2",
        "sweep --vary cards.Cake.points=0,9 --vary cards.Cake.points=1,2",
        "sweep --vary options.start_money.0=0,9 --vary options.start-money=1,2",
        "rebalance --aim seats --vary options.max_rounds=5,9 --vary Options.max-rounds=6,7",
        "tune balanced --vary money=0..9 --vary Money=50..90",
    ],
)
def test_a_value_is_varied_only_once(cli, line):
    assert "leave one out" in cli(line, code=2).err


def test_a_card_is_the_same_by_its_name_and_by_its_number(cli):
    name = cli("rules --json").json["cards"][0]["name"]
    assert "same value" in cli("sweep", "--vary", f"cards.{name}.cash=0,9", "--vary", "cards.0.cash=1", code=2).err


def test_the_last_set_wins_however_its_key_is_spelled(cli):
    rules = cli("rules --set options.max_rounds=5 --set options.max-rounds=6 --set options.max_rounds=7 --json").json
    assert rules["options"]["max_rounds"] == 7


@pytest.mark.parametrize("name", ["=1+2", "a=b, c"])
def test_a_cards_name_may_hold_an_equals_sign(cli, name):
    flags = ["--cards", DATA / "odd-names.csv", "--set", f"cards.{name}.cash=2", "--games", 8, "--json"]
    facts = cli("sweep", "--vary", f"cards.{name}.points=0,9", "--measure", "seats", *flags).json
    assert facts["vary"] == {f"cards.{name}.points": [0, 9]}
    assert cli(*shlex.split(facts["command"])[1:], "--json").json == facts


@pytest.mark.parametrize(
    "line",
    ["tournament --games 1.000", "compare random mcts --games 2.000.000", "tune balanced --vary money=0..1.000"],
)
def test_a_dot_between_thousands_is_refused(cli, line):
    assert "without dots" in cli(line, code=2).err


def test_a_decimal_point_still_works():
    assert [game_count(text) for text in ("1.500k", "1.250 M", "1.000e3", "20.0")] == [1500, 1_250_000, 1000, 20]


def test_no_move_timeout_and_a_number_of_players_by_position():
    assert tournament(lambda view, rng: view.moves[0], "random", games=2, jobs=1, move_timeout=None).games == 2
    assert len(solve(3, game="ship-captain-crew").seats) == 3


@pytest.mark.parametrize(
    "call",
    [
        lambda: tournament(move_timeout="10"),
        lambda: tournament(game=2),
        lambda: tournament(out=5),
        lambda: compare("random", "random", margin=None),
        lambda: tune("balanced", vary={"money": ("a", "b")}),
    ],
)
def test_an_argument_of_the_wrong_type(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize("line", ["a.k{} = 1\n", "[a.k{}]\n", "k{} = [1]\n"])
def test_a_huge_rules_file_is_refused_before_the_slow_parser_sees_it(cli, monkeypatch, line):
    write("huge.toml", "".join(map(line.format, range(20_000))))
    monkeypatch.delattr("tomlkit.parse")
    assert "huge.toml: the file has an unknown key" in cli("rules huge.toml", code=2).err


def test_deep_keys_are_refused_before_the_slow_parser_sees_them(cli, monkeypatch):
    write("deep.toml", "".join(f"{'a.' * 80}k{number} = 1\n" for number in range(24)))
    monkeypatch.delattr("tomlkit.parse")
    assert "unknown key 'a'" in cli("rules deep.toml", code=2).err


@pytest.mark.parametrize("command", ["", *(each.__name__.replace("_", "-") for each in COMMANDS)])
def test_help_shows_no_python_types(cli, command):
    shown = cli(f"{command} --help").out
    assert "Usage" in shown and not re.search(r"<\w", shown)


def test_a_command_pastes_into_this_systems_shell():
    write("show.py", "import sys\nprint(sys.argv[1:])")
    line = command_line([sys.executable, "show.py", *AWKWARD])
    assert subprocess.run(line, shell=True, capture_output=True, text=True).stdout.strip() == str(AWKWARD)


def test_a_printed_command_has_no_quotes_or_dollars_inside_its_words(cli):
    text = 'The "poorest" pays $3, or 5%! It\'s C:\\u0041\n`x` “y”'
    cards = [{"name": "$5 Bill", "measure": "min(cake, dj)", "text": text}]
    command = tournament(games=8, changes={"cards": cards, "cards.$5 Bill.points": 2}).to_dict()["command"]
    assert not re.search(r'[$%!`“”]|\\"', command)
    words = shlex.split(command)
    sets = [word for place, word in enumerate(words) if "--set" in (word, words[place - 1])]
    (card,) = cli("rules", *sets, "--json").json["cards"]
    assert (card["name"], card["text"], card["points"]) == ("$5 Bill", text, 2)


def test_commands_are_quoted_for_cmd_exe(monkeypatch):
    usual = ['"Nest Egg"', r'"cards=[{name = \"a b\"}]"', '"it\'s"', '"a&b|c"']
    assert command_line(AWKWARD[:4]) == " ".join(usual)
    monkeypatch.setattr(sys, "platform", "win32")
    rest = ['"say ""a&b"""', '"$5"', '^%"PATH"^%', r'"a b\\"', r'"\\"""', '""', '"~"']
    assert command_line(AWKWARD) == " ".join(usual + rest)
