"""`adept` learns users' games, and the studies judge them."""

import pytest
from bouquet import bouquet
from goofspiel import goofspiel
from kuhn import kuhn
from leduc import leduc

from bigday_sim import InputError, analyse, balance, compare, load, load_rules, sweep, tournament
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs
from bigday_sim.engine.stepping import Stepper
from bigday_sim.loading.registry import find_bot
from bigday_sim.studies.analyse import course
from small_games import digging
from support import ROOT, findings, write

DECK = (ROOT / "docs/examples/bouquet.csv").read_text()


@pytest.mark.parametrize("bot", ["adept:learn=10000", "mcts:sims=2000"])
def test_a_solitaire_is_played_for_points(bot):
    result = tournament(bot, game=digging, games=1500)
    assert result.bots.mean_score.iloc[0] > 2.1 and "wins" not in repr(result).lower()  # the best is 2.5, at five gems
    assert tournament("random", game=digging, games=1500).bots.mean_score_high.iloc[0] < 0.8


def test_a_sweep_shows_that_a_richer_card_helps_only_players_who_know_to_keep_it():
    def swing_and_chosen(bot):
        vary = {"cards.Rose.points": [0, 9]}
        return sweep(bot, vary=vary, measures=["swing", "chosen"], game=bouquet, games=2000).table.value.tolist()

    # Both players keep two cards of each hand, so at random it does not matter who is dealt the Rose.
    assert swing_and_chosen("random") == pytest.approx([0, 0, 1, 1], abs=0.12)
    _, swing, seldom, often = swing_and_chosen("mcts:sims=32")
    assert swing > 0.2 and seldom < 0.5 and often > 3


def test_studies_of_a_solitaire_speak_of_points():
    duel = compare("random", "adept:learn=10000", game=digging)
    assert (duel.verdict, duel.win_rate) == ("second", None) and -2.2 < duel.lead < -1.2
    assert compare("random", "random", game=digging, games="20k").verdict == "equal"
    table = sweep("random", vary={"cards.Gem.points": [1, 2]}, game=digging, games=4000).table
    low, high = table[table.measure == "scores"].value
    assert high == 2 * low
    cards = balance("random", game=digging, check="adept:learn=10000", games=6000).strong.cards
    assert cards.swing_high["Cave-in"] < -2 and cards["flags"]["Cave-in"] == "swingy"


def test_analyse_takes_a_solitaire(brief_learning):
    result = analyse(game=digging, games=600)
    scores = [step["mean_score"] for step in result.to_dict()["ladder"]]
    assert scores[0] < 0.8 < 2 < scores[-1] and "wins" not in repr(result)


def test_planted_cards_are_flagged_and_twins_measure_alike():
    deck = write("deck.csv", DECK + "Black Tulip,3,none,14,,\nWeed,4,none,0,,\nTulip,6,red,3,,\n")
    learner = "adept:learn=15000"
    result = balance(f"{learner},noise=5", check=learner, game=bouquet, cards=deck, games=9000, out="run")
    cards = {card["name"]: card for card in result.to_dict()["strong"]["cards"]}
    assert {name: card["flags"] for name, card in cards.items() if card["flags"]} == {
        "Black Tulip": ["must-chase", "swingy"],
        "Weed": ["dead"],
    }
    for key in "swing", "chosen_rate":
        rose, tulip = (cards[name][f"{key}_ci"] for name in ("Rose", "Tulip"))
        assert rose[0] < tulip[1] and tulip[0] < rose[1]
    assert findings(load("run")) == findings(result)


def test_a_swap_measures_a_known_swing_and_goofspiel_is_level():
    result = balance("random", game=kuhn, check=False, games=60_000, out="run")
    cards = result.cards
    assert "dead" not in cards["flags"]["King"]
    # A showdown is worth a chip a game, and a card that takes the King's place wins as often as it loses.
    assert cards.swing[["King", "Queen", "Jack"]].tolist() == pytest.approx([2, 0, -2], abs=0.08)
    assert balance("mcts:sims=32", game=goofspiel, check=False, games=1200).to_dict()["flags"] == []


def test_a_game_that_cannot_be_played_a_card_short_has_it_swapped():
    exact = [{"name": "Rose", "points": 3, "copies": 4}, {"name": "Weed", "copies": 4}]
    changes = {"cards": exact, "options.hand_size": 4, "options.deals": 1}
    assert len(balance("random", game=bouquet, changes=changes, check=False, games=600).cards) == 2


def test_a_deck_comes_from_a_spreadsheet_with_columns_of_its_own(cli):
    write("deck.csv", "Card;Qty;Colour;VP;Art\n— Spring —\nRose;20;Red;3;a.png\nWeed;20;;;b.png\nTotal;40;;;\n")
    with pytest.warns(UserWarning, match=r"columns were skipped: Art. .*2 \(— Spring —\), 5 \(Total\)"):
        rules = load_rules(game=bouquet, cards="deck.csv", changes={"cards.Weed.points": -1})
    assert [(card["colour"], card["points"]) for card in rules["cards"]] == [("red", 3), ("none", -1)]
    with pytest.raises(InputError, match=r"row 2: cards.Rose.colour cannot be 'blue'; choose from none, red"):
        load_rules(game=bouquet, cards=write("bad.csv", "name,colour\nRose,blue"))
    with pytest.raises(InputError, match="room for 16; raise its `most_cards`"):
        load_rules(game=bouquet, cards=[{"name": str(number)} for number in range(17)])


def test_analyse_follows_a_card_game(brief_learning):
    facts = analyse("random", game=goofspiel, games=1200).to_dict()
    assert 1 < facts["decided_by_round"] <= 4 and 0 < facts["lead_changes"] < 4 and facts["choices"] == 3
    assert [each["source"] for each in facts["luck"]] == ["seat", "cards", "choices"]
    assert facts["ladder"][0]["win_rate"] > 0.55


def test_games_that_go_at_their_own_pace_are_gathered_as_each_round_begins():
    runner = BlockRunner(load_rules(game=leduc).for_players(2), [find_bot("random", leduc)], 0)
    runner.load(plain_jobs(64), 1)
    games = Stepper(runner)
    first, second = (copy.states["games"].ravel() for copy in course._gathered_by_round(games))
    final = games.states["games"].ravel()
    assert (first["pile"]["size"] == 6).all() and 0 < second["over"].sum() < 64
    assert (second["over"] == (final["rounds"] == 1)).all() and not second["board"]["size"].any()
