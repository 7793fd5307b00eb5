"""No one sees more than their seat may, and the card games give their known answers."""

import ast
import io
import pickle
import shutil
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from bouquet import bouquet
from caravan import caravan
from goofspiel import goofspiel
from kuhn import kuhn
from leduc import leduc

from bigday_sim import Batch, InputError, compiled_bot, numpy_bot, replay, review, tournament
from bigday_sim import game_kit as kit
from bigday_sim.rl import PettingZooEnv
from bigday_sim.testing import check_game
from small_games import digging, guessing
from support import ROOT, write

KUHN = f"{ROOT / 'docs/examples/kuhn.py'}:kuhn"


def within(value, interval, slack=0.5):
    """The interval is widened by half, so that a true value is nearly never outside it."""
    low, high = interval
    return low - slack * (high - low) / 2 <= value <= high + slack * (high - low) / 2


@pytest.mark.parametrize(("game", "exact"), [(kuhn, 0.125), (leduc, -0.078125)])
def test_random_poker_has_its_exact_value(game, exact):
    first = tournament("random", game=game, games="2M").to_dict()["seats"][0]
    assert within(exact, first["mean_score_ci"]) and abs(first["mean_score"] - exact) < 0.012


def test_search_wins_half_of_goofspiel_from_either_seat():
    assert within(0.5, tournament("mcts:sims=64", game=goofspiel, games=3000).to_dict()["seats"][1]["win_rate_ci"])
    assert tournament("mcts:sims=64", "random", game=goofspiel, games=600).bots.win_rate_low.iloc[0] > 0.6


def peeks_in_python(view, rng):
    return next((move for move in view.moves if move.arguments[0][1] in (*view.hand[1], view.die[1])), view.moves[0])


@numpy_bot
def peeks_in_numpy(positions, rng):
    by_card, by_die = positions.hand[:, 1].argmax(axis=1), 16 + np.maximum(positions.die[:, 1], 1) - 1
    return np.where(positions.legal[:, 0], by_card, by_die)


@compiled_bot("guessing")
def peeks_compiled(game, rules, mind):
    for card in range(5):
        if (game.hand[1].counts[card] or kit.known(game.hand[1], card)) and not rules.asks:
            return card
    return (15 + max(game.die[1], 1)) * rules.asks


@pytest.mark.parametrize("asks", ["card", "die"])
@pytest.mark.parametrize("bot", ["mcts", "adept:learn=5000", peeks_in_python, peeks_in_numpy, peeks_compiled])
def test_no_bot_guesses_a_secret_better_than_chance(bot, asks):
    result = tournament(bot, game=guessing, changes={"options.asks": asks}, games=2000, jobs=1)
    assert within(0.2, result.to_dict()["seats"][0]["win_rate_ci"])


def test_the_bots_that_peek_would_win_if_they_could():
    record = replay(id=0, bots=["random"], players=2, game=guessing)
    whole = record.steps[-1].before
    assert whole.after(peeks_in_python(whole, None)).winners == (0,)


def test_a_seat_sees_the_same_whatever_the_secrets_are():
    positions = Batch(64, game=guessing).observe()
    assert len(np.unique(positions.features, axis=0)) == 1 and positions.hand_size[0].tolist() == [0, 1]
    assert len({view.game_fields.tobytes() for view in positions}) == 1
    assert (positions[0].hand, positions[0].die, positions[0].pile) == ([[], [None]], [0, None], [None] * 4)


def test_secrets_are_imagined_evenly_and_keep_what_is_known():
    rng, seen = np.random.default_rng(0), Batch(1, game=leduc).view(0)
    imagined = [seen.imagine(rng) for _ in range(1500)]
    rivals = Counter(view.hand[1][0] for view in imagined)
    assert all(view.hand[0] == seen.hand[0] and len(view.pile) == 4 for view in imagined)
    assert [round(count / 300) for name, count in rivals.most_common()] == [2, 2, 1]
    assert rivals.most_common()[-1][0] == seen.hand[0][0]


def test_a_sealed_choice_shows_nowhere_until_all_have_chosen():
    seen = []
    for bid in range(4):
        env = PettingZooEnv(game=goofspiel, render_mode="ansi")
        env.reset(seed=3)
        env.step(bid)
        seen.append((env.observe("player_1")["observation"].tobytes(), env.render()))
    assert len(set(seen)) == 1


def test_an_agent_sees_only_its_own_card_and_is_paid_in_chips():
    env = PettingZooEnv(game=kuhn)
    env.reset(seed=0)
    hands = [env.observe(agent)["observation"][7:13].reshape(2, 3).sum(axis=1).tolist() for agent in env.agents]
    assert hands == [[1, 0], [0, 1]]
    env.step(1)
    env.step(1)
    assert sorted(env.rewards.values()) == [-2, 2]


def test_play_and_its_hints_keep_the_rivals_card_back(cli, monkeypatch, brief_learning):
    shown = {}
    for seed in range(12):
        monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
        out = cli("play", "random", "--game", KUHN, "--seed", seed, "--save", f"{seed}.txt").out
        mine, theirs = (line.split()[1] for line in Path(f"{seed}.txt").read_text().splitlines() if "draw" in line)
        shown[mine, theirs] = seed
        assert f"hand 0: {mine}" in out and theirs not in out and "draw a card to hand 1" in out
    hints = []
    for rival in "Jack", "King":
        monkeypatch.setattr(sys, "stdin", io.StringIO("hint\nquit\n"))
        out = cli("play", "random", "--game", KUHN, "--seed", shown["Queen", rival]).out
        hints.append([float(line.split()[1]) for line in sorted(out.splitlines()) if "±" in line])
    assert len(hints[0]) == 2 and hints[0] == pytest.approx(hints[1], abs=0.2)  # the card is worth 3 chips to know


def test_a_review_blames_no_one_for_what_they_could_not_see():
    def mistakes(text):
        return review(write("game.txt", f"game kuhn\nplayers 2\n{text}"), game=kuhn, bot="random").mistakes

    assert mistakes("draw King\ndraw Queen\nbet\nbet").empty
    assert mistakes("draw Jack\ndraw King\nbet\npass").better.tolist() == ["bet"]


def test_a_record_names_the_cards_and_refuses_one_that_is_gone():
    played = replay(id=5, bots=["random"], players=3, game=bouquet)
    assert "to hand 2" in played.to_text() and "keep " in played.to_text()
    assert replay(write("game.txt", played.to_text()), game=bouquet).position.vase == played.position.vase
    with pytest.raises(
        InputError, match=r"line 4: 'king' cannot be drawn from pile to hand 1; choose from Jack, Queen"
    ):
        replay(write("bad.txt", "game kuhn\nplayers 2\ndraw King\ndraw King"), game=kuhn)


def test_decks_that_differ_by_a_card_share_their_luck():
    def first_cards(cards):
        hands = Batch(400, game=bouquet, changes={"cards": cards, "options.hand_size": 2}).observe()
        return [view.hand[0] for view in hands]

    deck = [{"name": f"Card {number}"} for number in range(12)]
    for usual, other in zip(first_cards(deck), first_cards(deck[:0:-1]), strict=True):
        assert "Card 0" in usual or sorted(usual) == sorted(other)


def test_a_copy_of_a_card_game_goes_on_alike():
    batch = Batch(8, game=goofspiel)
    copy = pickle.loads(pickle.dumps(batch))
    for each in batch, copy:
        while not each.done.all():
            each.step(each.nth_legal(np.arange(8) % np.maximum(each.legal_counts, 1)))
    assert batch.scores.tolist() == copy.scores.tolist()


@pytest.mark.parametrize(
    "game", [kuhn, leduc, goofspiel, bouquet, caravan, guessing, digging], ids=lambda game: game.name
)
def test_an_honest_game_passes_its_check(game):
    assert check_game(game, games=12) is None


@pytest.mark.parametrize(
    ("leak", "told"), [("card", "changes `peeked`"), ("die", "changes `peeked`"), ("moves", "legal moves of seat 0")]
)
def test_the_check_finds_a_leak(leak, told):
    with pytest.raises(AssertionError, match=told):
        check_game(guessing, changes={"options.leak": leak}, games=12)


@pytest.mark.parametrize("name", ["pig", "kuhn", "leduc", "goofspiel", "bouquet", "caravan"])
def test_an_example_is_a_whole_game_in_under_100_lines(name, monkeypatch):
    """A reader copies it, so it must play from a folder of its own, and use only what the manual offers."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    for file in (ROOT / "docs/examples").glob(f"{name}.*"):
        shutil.copy(file, ".")
    source = Path(f"{name}.py").read_text()
    assert set(imports_in(source)) - sys.stdlib_module_names <= {"bigday_sim", "bigday_sim.game_kit"}
    assert len(source.splitlines()) < 100
    games = [replay(id=number, bots=["random"], players=2, game=f"{name}.py:{name}") for number in range(0, 40, 2)]
    assert all(game.position.over and len(game.steps) < 5000 for game in games)
    assert {game.position.winners for game in games} >= {(0,), (1,)}


def imports_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
