"""What players, bots and scripts see of abilities. The rules themselves are tested in test_big_day.py."""

import io
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

import bigday_sim
from bigday_sim import Batch, InputError, PlayError, compiled_bot, load_rules
from bigday_sim.compiler.layout import allocate, duplicate
from bigday_sim.core.luck import Luck
from bigday_sim.kernels import as_ints, nth_legal
from bigday_sim.rl import GymnasiumEnv, PettingZooEnv
from bigday_sim.testing import check_game
from support import ABILITIES, DATA, legal, next_move, position

SET_UP = """
    players 2
    set options.start_money = 4
    set cards = [{name = "Bride’s Tip", when = "rule", does = "once: cash 1, tokens 2"}, {name = "Stall", when = "market", price = 3, does = "each round: points 1"}, {name = "Many", when = "secret", does = "at the end: points 30 * pink_guests"}, {name = "Few", when = "secret", does = "at the end: points -30 * pink_guests"}, {name = "Calm", when = "secret", does = "at the end: points 1"}]
    market Stall
    secret %s
    secret %s
    roll G3 G5 P1 P6 B2 B4
"""  # noqa: E501


@pytest.fixture(scope="module")
def rules():
    return load_rules().with_more_cards(ABILITIES)


def names(cards):
    return [card.name for card in cards]


def test_a_view_shows_what_is_held_and_on_sale():
    view = position(SET_UP % ("Many", "Few")).seen_by(0)
    assert [(move.id, move.use, move.card.name) for move in view.moves[-2:]] == [
        (96, "play", "Bride’s Tip"),
        (97, "buy", "Stall"),
    ]
    assert names(view.market) == ["Stall"] and "Market: Stall. On sale to one player, for $3." in str(view)
    after = view.after("buy Stall").after("play Bride’s Tip")
    assert (after.to_move, after.me.money, after.market) == (0, 2, ())
    assert names(after.me.cards) == ["Bride’s Tip", "Stall", "Many"] and names(after.rivals[0].cards) == ["Bride’s Tip"]
    assert after.me.tokens["Bride’s Tip"] == 2 and not [move for move in after.moves if move.use in ("play", "buy")]
    assert "cards: Bride’s Tip (2 tokens, used), Stall, Many" in str(after) and "cards: a card face down" in str(after)
    assert "Few" not in str(after) + after._repr_html_() + str(after.to_dict())


def test_a_name_may_be_typed_with_other_quotes_and_spacing():
    assert position(SET_UP % ("Many", "Few") + "PLAY bride's  tip").me.money == 5


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cannot-afford", "seat 0 has $4, and Dear costs $5."),
        ("cannot-pay-the-extra", "cannot pay what their cards make a 3 cost"),
        ("condition-fails", "does not meet the condition"),
        ("die-in-hand", "before they take a die"),
        ("not-held", "seat 0 does not hold Boss."),
        ("one-blank-too-many", "seat 1 must be dealt a power"),
        ("power-twice", "already dealt to seat 0"),
        ("sold", "Cheap is not on sale."),
        ("used-up", "has used up Elope."),
    ],
)
def test_an_illegal_line_says_why(name, message):
    with pytest.raises(InputError) as refusal:
        bigday_sim.replay(DATA / "vectors" / f"illegal-abilities-{name}.txt")
    assert message in str(refusal.value)


def test_the_contract_holds_with_every_example_card(rules):
    check_game("big-day", rules, games=40)


def test_32_cards_each_with_three_actions_fit():
    does = "once: points 1; once: points 10; once a round: points 100"
    cards = [{"name": f"Card {n}", "when": "market", "does": does} for n in range(32)]
    view = Batch(1, 5, rules=load_rules().with_values(cards=cards)).view(0).after("buy Card 31")
    for score in 1, 11, 111:
        view = view.after("play Card 31")
        assert view.scores[0] == score
    assert "play Card 31" not in legal(view) and view.moves[-1].id == 158


def test_only_rules_with_card_moves_have_more_moves_and_arrays(rules):
    plain, batch = Batch(40), Batch(40, rules=rules)
    assert (plain.move_count, batch.move_count, plain.observe().legal.shape) == (96, 103, (40, 96))
    assert "held" not in plain.observe().arrays
    batch.step(np.full(40, 98))
    seen, cards = batch.observe(), names(rules.model.held_cards)
    assert str(batch.view(0).game_setup.game.notation.move_text(batch.view(0), 98)) == "play Wedding Loan"
    assert (seen.tokens[:, :, cards.index("Wedding Loan")] == [1, 0, 0, 0]).all() and (seen.used.sum((1, 2)) == 1).all()
    assert (seen.on_sale.sum(axis=1) == 3).all() and (seen.legal == batch.legal).all()
    secrets = seen.held[:, :, cards.index("Picture Perfect") :]
    assert secrets[:, 0].any() and not secrets[:, 1:].any()
    for game in range(40):
        assert [cards[place] for place in np.flatnonzero(seen.held[game, 0])] == names(batch.view(game).me.cards)


def test_both_environments_can_play_and_buy(rules):
    alone, together = GymnasiumEnv(rules=rules, seat=0), PettingZooEnv(3, rules=rules)
    assert alone.action_space.n == together.action_space("player_0").n == 103
    alone.reset(seed=1)
    assert alone.step(98)[0]["action_mask"][100:].all()
    together.reset(seed=1)
    together.step(98)
    together.step(100)
    assert together.agent_selection == "player_0" and not together.observe("player_0")["action_mask"][100]


def test_powers_and_blanks_are_dealt_fairly():
    cards = [{"name": name, "when": "power", "does": "at once: points 1"} for name in "AB"]
    held = Batch(24_000, 4, rules=load_rules().with_values(cards=cards)).observe().held
    assert (held.sum(axis=1) == 1).all() and (held.sum(axis=2) <= 1).all()
    deals = Counter(map(tuple, held.argmax(axis=1)))
    assert len(deals) == 12 and chisquare(list(deals.values())).pvalue > 0.001


def test_hidden_secrets_are_dealt_again_from_those_that_the_seat_does_not_hold():
    view = position(SET_UP % ("Many", "Few")).seen_by(0)
    setup, luck, found = view.game_setup, allocate(Luck), Counter()
    for key in range(200):
        state, luck["key"] = duplicate(view.block_state), key
        setup.kernel("redeal")(state, setup.packed, luck)
        found[tuple(sheet.cards[-1].name for sheet in type(view)(setup, state).sheets)] += 1
    assert set(found) == {("Many", "Few"), ("Many", "Calm")} and min(found.values()) > 75


def test_a_search_follows_its_own_secret_and_cannot_see_another():
    def moves(*secrets):
        return [
            next_move("mcts:sims=128,playout=random", SET_UP % secrets + "play Bride’s Tip\nbuy Stall\n", seed)
            for seed in range(6)
        ]

    assert moves("Calm", "Many") == moves("Calm", "Few")
    assert "P6 chapel" in moves("Many", "Calm") and "P6 chapel" not in moves("Few", "Calm")


@compiled_bot("big-day")
def peeker(game, rules, mind):
    """It makes an illegal move if it sees a rival's secret, or cannot see its own."""
    move = nth_legal(game, as_ints(0))
    for seat in range(game.players):
        move += 1000 * as_ints((game.held.secrets[seat] != 0) != (seat == game.player))
    return move


def test_no_bot_sees_another_seats_secret(rules):
    def python_peeker(view, rng):
        assert [sheet.has_hidden_secret for sheet in view.sheets] == [seat != view.seat for seat in range(3)]
        return view.moves[-1]

    assert bigday_sim.tournament([peeker, python_peeker, "random"], rules=rules, games=12, progress=False).games == 12


def test_a_person_can_play_and_buy_and_is_told_no_secret(cli, rules, monkeypatch):
    rules.save("all.toml")
    monkeypatch.setattr(sys, "stdin", io.StringIO("buy gift tabel\nplay wedding loan\nbuy gift table\nquit\n"))
    shown = cli("play balanced balanced balanced --rules all.toml --seed 3").out
    record = Path("game.txt").read_text(encoding="utf-8")
    assert "did you mean 'Gift Table'?" in shown and record.endswith("play Wedding Loan\nbuy Gift Table\n")
    mine, *others = (line for line in record.splitlines() if line.startswith(("secret", "no secret")))
    assert mine in shown and shown.count("is dealt a card face down") == 3
    assert [line for line in others if line != "no secret" and line.removeprefix("secret ") in shown] == []


def test_a_score_that_an_ability_makes_too_large_stops_the_run():
    cards = [{"name": "Fortune", "when": "rule", "does": "each round: " + ", ".join(["rivals points 1000"] * 16)}]
    with pytest.raises(PlayError, match=r"in game \d+,.*16,000"):
        bigday_sim.tournament(["random"], players=5, changes={"cards": cards}, games=10, progress=False)
