import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bigday_sim import InputError, load_rules, replay, tournament
from bigday_sim.games.big_day.meaning import WORDS
from bigday_sim.games.big_day.measures import LANGUAGE, MEASURES, PLAIN
from bigday_sim.rules.formulas.bounds import bounds
from bigday_sim.rules.formulas.parser import MAX_DEPTH, parse
from bigday_sim.studies.common.arguments import value_list
from plain_rules import work_out
from random_rules import random_condition, random_number
from support import EXPANSION, ROOT, position, write

PIECES = [
    *"()+-*/,=<>!&|$.0 9",
    "cake",
    "best men",
    "round",
    "fines",
    "min(",
    "if(",
    "left(",
    "gained(",
    " and ",
    "not ",
    " per ",
    " for each ",
    "sum(",
]


def with_card(**keys):
    return load_rules(changes={"cards": [{"name": "Mine", "measure": "cake"} | keys], "options.max_rounds": 10})


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("=MAX( Cake;Best Men )>=2", ["max(cake, best_men) >= 2"]),
        ("pink-guests + Total Money", ["pink_guests", "total_money"]),
        ("money-rows", ["money_rows"]),
        ("2*cake-boxes - dj-boxes", ["2 * cake_boxes - dj_boxes"]),
        ("cake - boxes", ["cake - boxes"]),
        ("money-guests", ["money - guests"]),
        ("=SUM(cake, food)", ["cake", "food"]),
        ("2 * Sum (cake; dj > 1)", ["2 * sum(cake, dj > 1)"]),
        ("guests ÷ 2", ["guests / 2"]),
        ("2 for each best man", ["2 * best_men"]),
        ("2 per 3 guests + 1 for every pink die", ["2 * (guests / 3) + 1 * pink_dice"]),
        ("3 per min(cake, dj) - 1", ["3 * min(cake, dj) - 1"]),
        ("money * 1/2", ["money * 1 / 2"]),
        ("4/2 * money", ["4 / 2 * money"]),
        ("20 + guests", ["20 + guests"]),
        ("20-guests", ["20 - guests"]),
        ("guests*3-5", ["guests * 3 - 5"]),
        ("1+cake+dj", ["1 + cake + dj"]),
        ("cake<>007 OR NOT dj==-1", ["cake != 7 or not dj = -1"]),
        ("2 × cake − dj ≥ 3", ["2 * cake - dj >= 3"]),
    ],
)
def test_case_spacing_and_spelling_do_not_matter(written, stored):
    assert with_card(measure=written)["cards.Mine.measure"] == stored


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"measure": "cake + dres"}, "at character 8, 'dres': there is no measure 'dres'; did you mean 'dress'"),
        ({"measure": "mni(cake, dj)"}, "no function 'mni'; did you mean 'min'"),
        ({"measure": "2 cake"}, "at character 3, 'cake': a sign such as + or * is missing"),
        ({"measure": "2 (cake)"}, "at character 3, '(cake)': a sign such as"),
        ({"measure": "cake +"}, "at its end: a number or a measure is missing"),
        ({"measure": "cake + * dj"}, "at character 8, '* dj': a number or a measure is missing"),
        ({"measure": "min(cake, (dj)"}, "at character 4, '(cake, (dj)': this ( is never closed"),
        ({"measure": "cake)"}, "closes nothing"),
        ({"measure": "cake => 3"}, "write >="),
        ({"measure": "cake * 0.5"}, "write x / 2"),
        ({"points": "1/2 * money"}, "divide last, as in money / 2"),
        ({"points": "guests * (2 / 3)"}, "divide last, as in guests * 2 / 3"),
        ({"points": "2 * 1/3 * money"}, "1/3 is rounded down to 0"),
        ({"measure": "20+ guests"}, "write guests >= 20"),
        ({"measure": "20+guests"}, "write guests >= 20"),
        ({"measure": "dj > 3 and 2+ best men > 0"}, "write best_men >= 2"),
        ({"measure": "20- guests"}, "for at most 20, write guests <= 20"),
        ({"measure": "2+ gained(guests)"}, "for at least 2, write x >= 2"),
        ({"measure": "guests = 3-5"}, "3 <= guests <= 5"),
        ({"measure": "guests > 1/2 * money"}, "divide last, as in money / 2"),
        ({"measure": "guests 20+"}, "guests >= 20"),
        ({"measure": "min(score, 1,000)"}, "write a thousand as 1000"),
        ({"cash": "2 per round"}, "set `each_round`"),
        ({"points": "money per guest"}, "a number must come before this"),
        ({"points": "2 per cake + dj"}, "use brackets"),
        ({"points": "2 points per guest"}, "a number must come before this"),
        ({"points": "2 for guests"}, "`2 for each guest`"),
        ({"points": "2 per"}, "what is counted is missing"),
        ({"measure": "at least 20 guests"}, "guests >= 20"),
        ({"measure": "ROUND(money / 3)"}, "always rounds down"),
        ({"measure": "cake / 0"}, "a whole number from 1 up"),
        ({"measure": "cake and dj > 1"}, "`and` needs a condition"),
        ({"measure": "if(cake, 1, 2)"}, "`if` needs a condition"),
        ({"measure": "=AND(cake > 1, dj > 1)"}, "write `and` between the conditions"),
        ({"measure": "if(OR(cake > 1, dj > 1), 2, 3)"}, "write `or` between the conditions"),
        ({"measure": "min(cake)"}, "write it as min(a, b, …)"),
        ({"measure": "cake, dj"}, "write + to add measures"),
        ({"measure": "left(gained(dj))"}, "gained() cannot go inside left()"),
        ({"measure": "gained(round)"}, "gained() cannot take it"),
        ({"measure": "__import__('os')"}, "at character 1"),
        ({"measure": "fines"}, "only `cash` and `points`"),
        ({"fine": "fines"}, "only `cash` and `points`"),
        ({"cash": "left(fines)"}, "left() cannot take it"),
        ({"measure": "cake + " * 99 + "1"}, "the limit for a formula is 400"),
        ({"measure": "(" * 17 + "cake" + ")" * 17}, "nested more than 16 deep"),
        ({"measure": "-" * 300 + "cake"}, "nested more than 16 deep"),
        ({"measure": "(0<" * 14 + "cake" + "<2)" * 14}, "too many parts"),
        ({"points": "money * money * money"}, "cards.Mine.points could reach 512,000"),
        ({"measure": "cake > 3", "goal": 2}, "takes no `goal` or `wants`"),
        ({"when": "first"}, "needs a `goal`, or a condition"),
        ({"when": "first", "goal": 3, "fine": 1}, "punishes nobody; remove `fine`"),
        ({"when": "end", "reward": 1}, "takes only `points` and `lose_points`"),
        ({"when": "end", "copies": 2}, "at most one copy"),
        ({"nudges": "21"}, "must be at most 20"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_bad_card_is_refused_with_its_name_the_place_and_the_fix(keys, message):
    with pytest.raises(InputError) as refused:
        with_card(**keys)
    assert "cards.Mine" in str(refused.value) and message in str(refused.value)


@pytest.mark.parametrize("sign", "+-*/")
def test_the_longest_formula_is_accepted_read_back_and_played(sign):
    rules = with_card(measure="dj" + f"{sign}1" * 199)
    assert rules.model.meanings()["Mine"].count(" 1") == 199
    assert tournament(rules=rules, games=4).games == 4


def test_formulas_with_commas_can_be_varied():
    assert value_list("key", "cake, max(dj, min(food, 3)) > 1,dj") == ["cake", "max(dj, min(food, 3)) > 1", "dj"]


def test_a_formula_that_a_csv_cuts_at_its_comma_is_told_to_take_quotes():
    with pytest.raises(InputError, match=r"row 2: the formula 'min\(cake,dj\)' holds a ','; put it in double quotes"):
        load_rules(cards=write("deck.csv", "name,measure,points,text\nPair,min(cake,dj),,\n"))


def test_the_limit_on_objectives():
    with pytest.raises(InputError, match="has 21 objectives; the limit is 20"):
        load_rules(changes={"cards": [{"name": str(n), "measure": "dj", "when": "end"} for n in range(21)]})


def test_the_deepest_formula_fits_the_stack():
    deep = "if(dj = 0, 7, " * (MAX_DEPTH - 2) + "rows" + ")" * (MAX_DEPTH - 2)
    view = position(f'players 2\nset cards = [{{name = "A", measure = "{deep}"}}]\ncard A\nroll G1 G1 P1 P1 B1 B1')
    assert view.me.standing == 7


@pytest.mark.parametrize("keys", [{"measure": "bridesmaids", "goal": 9}, {"measure": "bridesmaids >= 9 and dj > 1"}])
def test_a_goal_out_of_reach_draws_a_warning(keys):
    with pytest.warns(UserWarning, match="Nobody can pass the card Mine.*bridesmaids is from 0 to 4"):
        with_card(**keys)


@pytest.mark.filterwarnings("error")
def test_a_goal_just_within_reach_draws_none():
    assert with_card(measure="bridesmaids", goal=4)["cards.Mine.goal"] == 4


@settings(max_examples=300)
@given(st.integers(0, 2**32))
def test_a_formula_reads_back_the_same_and_stays_within_its_bounds(seed):
    rng = random.Random(seed)
    written = rng.choice([random_number, random_condition])(rng, 2)[:1000]
    if len(written) < 350:
        text, tree = parse(written, LANGUAGE)
        assert parse(text, LANGUAGE) == (text, tree)
        own, left, right, before = ({name: rng.randrange(-3, 9) for name in MEASURES} for _ in range(4))
        low, high = bounds(tree, dict.fromkeys(MEASURES, (-3, 8)))
        assert low <= work_out(written, own, left=left, right=right, before=before) <= high
        assert "_" not in (WORDS.condition if tree.is_condition else WORDS.number)(tree)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_any_text_is_parsed_or_refused_at_a_place(text):
    try:
        formula = parse(text, LANGUAGE)
    except ValueError as error:
        assert "has a fault at" in str(error)
    else:
        assert parse(formula.text, LANGUAGE) == formula


def test_cards_are_read_back_in_plain_english(cli):
    meanings = load_rules(cards=EXPANSION).model.meanings()
    assert meanings["Well Connected"].startswith(
        "Whoever has the most guests gains a reroll, now and every round. "
        "The amount for each round is fixed when the card is won. Whoever has the fewest crosses out a heart."
    )
    assert "passes if they have more guests than the player on their left" in meanings["Keeping Up"]
    assert meanings["Smooth Running"].startswith("When the game ends, whoever has the most")
    least = with_card(measure="money", wants="least", goal=1, points=-2, reward=0, penalty=0, lose_points="boxes")
    assert least.model.meanings()["Mine"] == (
        "A player passes if they have at most 1 unspent dollar. Whoever passes loses 2 points. "
        "Whoever fails loses points equal to their filled service boxes."
    )
    assert "pays a fine equal to their guests." in with_card(fine="guests").model.meanings()["Mine"]
    assert "now and every round" in " ".join(cli("rules", EXPANSION).out.split())


def test_every_measure_is_listed_and_is_in_the_manual(cli):
    listed, manual = cli("rules --measures").out, (ROOT / "docs/rules/big-day.md").read_text(encoding="utf-8")
    assert [line.split()[0] for line in listed.splitlines() if line[0] != " "] == list(MEASURES)
    assert [name for name in MEASURES if f"`{name}`" not in manual] == []


def as_on_the_sheet(sheet, measure):
    if measure == "guests":
        return sheet.pink_guests + sheet.blue_guests
    return sum(sheet.services[measure]) if measure in sheet.services else getattr(sheet, measure)


@pytest.mark.parametrize("measure", PLAIN)
@pytest.mark.parametrize("written", ["{}", "max({}, 0)"])
def test_a_plain_measure_counts_what_is_on_the_sheet_alone_and_in_a_formula(measure, written):
    rules = load_rules(changes={"cards": [{"name": "A", "measure": written.format(measure)}]})
    game = replay(id=0, bots=["random"], players=5, rules=rules)
    sheets = [sheet for step in game.steps if step.move for sheet in step.before.sheets]
    counted = [sheet.standing for sheet in sheets]
    assert counted == [as_on_the_sheet(sheet, measure) for sheet in sheets] and any(counted)
