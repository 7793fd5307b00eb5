"""The kit keeps what each seat knows of the hidden cards, and searches and bots keep to it."""

from collections import Counter

import numpy as np
import pytest
from bouquet import bouquet
from caravan import caravan

from bigday_sim import InputError, PlayError, compiled_bot, replay, tournament
from bigday_sim import game_kit as kit
from bigday_sim.testing import check_game
from small_games import spying
from support import DATA, write

pytestmark = pytest.mark.usefixtures("without_plots")


def first_seats_score(bot, game, **options):
    return tournament(bot, game=game, games=200, jobs=1, **options).to_dict()["seats"][0]["mean_score"]


def after_a_look(shows):
    text = f'game spying\nplayers 3\nset options.shows = "{shows}"\ndraw C\ndraw E\nlook'
    return replay(write("game.txt", text), game=spying).position


def imagined_cards(view, seat, count=200):
    rng, seen = np.random.default_rng(0), view.seen_by(seat)
    return {seen.imagine(rng).hand[1][0] for _ in range(count)}


def test_search_deals_a_hand_only_from_the_deck_that_it_came_from():
    assert first_seats_score("mcts", f"{DATA / 'games/two_decks.py'}:two_decks") == 5


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_passed_hand_is_imagined_rightly_every_time(players):
    rng, checked = np.random.default_rng(0), 0
    for number in range(10):
        for view in (step.before for step in replay(id=number, bots=["random"], players=players, game=bouquet).steps):
            if (seat := view.to_move) is not None:
                passes = min(5 - len(view.hand[seat]), players - 1)
                held_before = [(seat + step) % players for step in range(1, passes + 1)]
                imagined = view.seen_by(seat).imagine(rng)
                assert [imagined.hand[other] for other in held_before] == [view.hand[other] for other in held_before]
                checked += len(held_before)
    assert checked >= 120


def test_a_hand_that_a_seat_has_not_held_stays_unknown():
    views = (step.before for step in replay(id=0, bots=["random"], players=3, game=bouquet).steps)
    seen = next(view for view in views if view.to_move == 0 and len(view.hand[0]) == 4).seen_by(0)
    assert [len(seen.known_in("hand", seat)) for seat in range(3)] == [4, 4, 0] and len(seen.maybe_in("hand", 2)) > 20
    with pytest.raises(InputError, match="There is no zone 'hand 3'; the zones are: pile, compost, hand 0"):
        seen.known_in("hand", 3)


@pytest.mark.parametrize(
    ("shows", "by_the_spy", "by_another"),
    [("nothing", "ABCDEF", "ABCDEF"), ("zone", "C", "ABCDEF"), ("count", "BCDEF", "BCDEF"), ("together", "CE", "CE")],
)
def test_a_seat_remembers_what_it_was_shown_and_no_more(shows, by_the_spy, by_another):
    view = after_a_look(shows)
    assert imagined_cards(view, 0) == set(by_the_spy) and imagined_cards(view, 2) == set(by_another)


def test_a_rivals_whole_deck_is_known_but_not_their_hand():
    rng = np.random.default_rng(0)
    view = [step.before for step in replay(id=1, bots=["random"], players=2, game=caravan).steps if step.move][4]
    imagined = [view.seen_by(0).imagine(rng) for _ in range(50)]
    assert all(sorted(each.hand[1] + each.deck[1]) == sorted(view.hand[1] + view.deck[1]) for each in imagined)
    assert all(each.deck[0] == view.deck[0] for each in imagined) and len({str(each.hand[1]) for each in imagined}) > 1


def test_what_a_seat_knows_is_true_however_the_cards_move():
    rng, sure, unsure = np.random.default_rng(0), 0, 0
    changes = {"options.shows": "chaos", "cards": [{"name": name, "copies": 3} for name in "ABCD"]}
    zones = [("pile", None), ("vault", None), *(("hand", seat) for seat in range(3))]

    def cards(view, name, seat):
        return Counter(getattr(view, name) if seat is None else getattr(view, name)[seat])

    for number in range(12):
        for step in replay(id=number, bots=["random"], players=3, game=spying, changes=changes).steps:
            seen = step.before.seen_by(number % 3)
            for world in step.before, seen.imagine(rng):
                assert sum((cards(world, *zone) for zone in zones), Counter(world.table)) == Counter("ABCD" * 3)
                for zone in zones:
                    known, maybe = Counter(seen.known_in(*zone)), Counter(seen.maybe_in(*zone))
                    assert known <= cards(world, *zone) <= known + maybe
                    assert cards(world, *zone).total() == cards(step.before, *zone).total()
                    sure, unsure = sure + (known.total() > 0 and zone[0] != "hand"), unsure + (maybe.total() > 0)
    assert min(sure, unsure) > 300


def test_search_looks_past_its_first_move_but_not_at_a_secret():
    assert first_seats_score("mcts:sims=512", spying, changes={"options.shows": "zone"}) == 6
    assert first_seats_score("mcts:sims=512", spying) == pytest.approx(2, abs=0.1)


@compiled_bot("spying")
def spy(game, rules, mind, peeks=False):
    if not game.rounds:
        return 0
    for card in range(rules.cards.kinds):
        if kit.count(game.hand[1], card) if peeks else kit.known(game.hand[1], card):
            return 2 + card
    return 2 + int(kit.maybe(game.hand[1], 0) == 0) + kit.pick(mind, 1)


def test_a_compiled_bot_reads_what_its_seat_knows():
    assert first_seats_score(spy, spying, changes={"options.shows": "zone"}) == 6
    assert first_seats_score(spy, spying, changes={"options.shows": "count"}) == pytest.approx(2, abs=0.5)


def test_a_bot_that_reads_an_unseen_zone_is_told_where():
    with pytest.raises(
        PlayError, match=r"test_knowledge.py, line \d+, in spy: the bot read a zone that its seat cannot"
    ):
        first_seats_score(spy.using(peeks=True), spying)


def test_the_check_fails_a_deal_that_a_seat_could_rule_out():
    with pytest.raises(AssertionError, match="`seen` tells seat 0 what is in hand 1, but a search would still deal"):
        check_game(spying, changes={"options.shows": "field"}, games=12)
    assert check_game(spying, changes={"options.shows": "zone"}, games=12) is None
