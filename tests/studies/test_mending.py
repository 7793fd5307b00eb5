"""`rebalance` with no `--vary`: from ideas to a sound deck."""

import json
from pathlib import Path

import pytest

from bigday_sim import balance, load_rules, rebalance
from bigday_sim.games.big_day.remedies import InLawRemedies
from bigday_sim.present.progress import listener
from bigday_sim.sampling.versions import deck_of
from support import DATA, EXPANSION, findings, write

ADEPT = "adept:learn=3000"
IDEAS = (
    "Name,Measure,Points,Text,Art\n"
    "Jackpot,dj,30,The best DJ scores 30.,dj.png\n"
    "Album,photo,1,The best photo scores 1.,photo.png\n"
    "Same,round,,Nothing at all.,none.png\n"
)
ONLY_CARDS = {"whole_game": 100, "favours_seat": 100, "favours_strategy": 100}
QUICK = {"check": ADEPT, "thresholds": ONLY_CARDS, "changes": {"cards": load_rules()["cards"][:3]}}
JACKPOT = {"name": "Jackpot", "measure": "dj", "points": 30, "reward": 0, "penalty": 0}


@pytest.mark.filterwarnings("ignore:.*columns were skipped")
def test_ideas_go_in_and_a_sound_deck_comes_out(cli):
    ran = cli(f"rebalance --add {write('ideas.csv', IDEAS)} --players 3-4 --check {ADEPT} --out run --json")
    facts, rules = ran.json, load_rules("run/rebalanced.toml")
    assert (facts["met"], facts["unmended"]) == (True, ["Same"]) and "Jackpot" in facts["stale_text"]
    points = rules["cards.Jackpot.points"]
    assert 0 < points < 15 and rules["cards.Same.copies"] == 0 and "Best so far" in ran.err
    assert rules["cards.Jackpot.text"].startswith("(out of date)") and rules["cards.Album.points"] == 1
    assert rules.at(3)["options.start_money"] != rules.at(4)["options.start_money"] and rules.for_players(5)
    assert balance(rules=rules, players="3-4", check=ADEPT, seed=987, fixes=False).sound is True

    copy = [line.split(",") for line in Path("run/ideas-rebalanced.csv").read_text().splitlines()]
    assert copy[1][:5] == ["Jackpot", "dj", str(points), "The best DJ scores 30.", "dj.png"]
    assert [row[:5] for row in copy[2:]] == [line.split(",") for line in IDEAS.splitlines()[2:]]
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert all(
        each in page for each in ("The verdict before", "The verdict after", "needs rewriting", "With 3 players")
    )
    assert Path("ideas.csv").read_text() == IDEAS and not Path("run/best-so-far.toml").exists()


def test_rules_that_are_sound_stay_as_they_are():
    result = rebalance(thresholds=ONLY_CARDS)
    assert result.met and result.changes.empty and result.rules == load_rules()


def test_a_locked_number_stays_and_a_locked_card_is_named():
    result = rebalance(add=JACKPOT, lock="cards.Jackpot.points", **QUICK)
    assert (result.rules["cards.Jackpot.points"], result.rules["cards.Jackpot.copies"]) == (30, 0) and result.met
    result = rebalance(add=JACKPOT, lock="jackpot", **QUICK)
    assert not result.met and result.unmended == ["Jackpot"] and result.changes.empty
    assert "Jackpot could not be mended, and still must be chased" in repr(result)


def test_a_search_that_was_stopped_goes_on_without_a_folder(monkeypatch):
    from bigday_sim.store.sums import StoredChunks

    def stop_when_mending(label, done, total):
        if label.startswith("Mending"):
            raise KeyboardInterrupt

    put, stored = StoredChunks.put, []
    monkeypatch.setattr(StoredChunks, "put", lambda self, chunk: (stored.append(len(chunk.span)), put(self, chunk)))
    token = listener.set(stop_when_mending)
    with pytest.raises(KeyboardInterrupt):
        rebalance(add=JACKPOT, **QUICK)
    listener.reset(token)
    at_first, resumed = sum(stored), rebalance(add=JACKPOT, **QUICK)
    in_all = sum(stored)
    assert findings(rebalance(add=JACKPOT, **QUICK)) == findings(resumed)
    assert 0 < at_first < in_all == sum(stored) - in_all


def test_without_a_folder_the_files_go_beside_others(cli):
    write("rebalanced.toml", "mine")
    write("deck.csv", "name,measure,points,reward,penalty\nJackpot,dj,30,0,0\nCake,cake,,,\n")
    limits = " ".join(f"--threshold {name}={value}" for name, value in ONLY_CARDS.items())
    shown = cli(f"rebalance --cards deck.csv --check {ADEPT} {limits}").out
    assert (
        Path("rebalanced.toml").read_text() == "mine" and load_rules("rebalanced-2.toml")["cards.Jackpot.points"] < 30
    )
    assert all(name in shown and Path(name).exists() for name in ("deck-rebalanced.csv", "rebalanced.html"))


def test_cards_that_are_broken_together_each_get_their_share():
    goals = [{"name": f"Pews {n}", "when": "first", "measure": f"guests >= {4 + n}"} for n in range(4)]
    cards = [goal | {"points": 5, "reward": 0} for goal in goals]
    limits = {"swingy": 200, "favours_seat": 100, "favours_strategy": 100, "whole_game": 6, "dead": 0, "must_chase": 0}
    changes = {"cards": [*load_rules()["cards"], *cards], "options.start_money": [2, 2, 4, 5]}
    locks, limits = ["options.start_money", "options.start_points"], limits | {"kills_area": 0}
    facts = rebalance(changes=changes, lock=locks, check=ADEPT, thresholds=limits, games=32_000).to_dict()
    assert facts["met"] and facts["shares"] and all(each["card"].startswith("Pews") for each in facts["shares"])
    assert {each["card"] for each in facts["changes"]} - {None} <= {each["card"] for each in facts["shares"]}


@pytest.mark.filterwarnings("ignore:Nobody can pass")
@pytest.mark.parametrize("path", [EXPANSION, DATA / "verdicts/twelve.csv", DATA / "verdicts/long-shots.csv"], ids=str)
def test_no_remedy_changes_what_is_counted_or_leaves_a_card_with_no_effect(path):
    stakes = ("reward", "penalty", "points", "cash", "lose_points", "fine", "rerolls", "nudges")

    def idea(card):
        words = "".join(letter for letter in json.dumps(card["measure"]) if not letter.isdigit())
        return words.replace('", "', " + "), card["wants"], card.get("when"), "= 0" in str(card["measure"])

    remedies, tried = InLawRemedies(), 0
    for card in deck_of(load_rules().with_more_cards(path))[10:]:
        for ladder in (*remedies.weaker(card), *remedies.livelier(card)):
            for values in ladder:
                changed, tried = card | values, tried + 1
                if isinstance(changed["measure"], str):
                    changed["measure"] = [changed["measure"]]
                assert idea(changed) == idea(card) and changed["copies"] and any(map(changed.get, stakes)), changed
    assert tried > 20
