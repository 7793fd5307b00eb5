"""A card in plain English, as the engine understands it."""

from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.measures import MEASURES
from bigday_sim.rules.formulas.tree import build
from bigday_sim.rules.formulas.words import Words, joined

WORDS = Words({name: each.noun for name, each in MEASURES.items()} | {"fines": "the share of the fines"})
UNITS = {"reward": "heart", "penalty": "heart", "rerolls": "reroll", "nudges": "nudge"}
UNITS |= {"points": "point", "lose_points": "point", "cash": "dollar", "fine": "dollar"}


def meaning_of(card: InLawCard) -> str:
    tree, gains, losses = card.tree(), _gains(card), _losses(card)
    sentences = []
    if card.pass_mark is not None:
        test = tree if tree.is_condition else build(">=" if card.wants == "most" else "<=", tree, card.pass_mark)
        sentences.append(f"a player passes if {WORDS.condition(test)}")
        winner, loser = "the first to pass" if card.when == "first" else "whoever passes", "whoever fails"
    elif things := WORDS.things(tree):
        best, worst = ("most", "fewest") if card.wants == "most" else ("fewest", "most")
        winner, loser = f"whoever has the {best} {things}", f"whoever has the {worst}"
    else:
        best, worst = ("highest", "lowest") if card.wants == "most" else ("lowest", "highest")
        sentences.append(f"each player works out {WORDS.number(tree)}")
        winner, loser = f"whoever has the {best} result", f"whoever has the {worst}"
    sentences.append(f"{winner} {gains or 'gains nothing'}")
    if card.each_round and (card.cash or card.rerolls or card.nudges):
        sentences.append("the amount for each round is fixed when the card is won")
    if losses:
        sentences.append(f"{loser} {losses}")
    lead = {"round": "", "first": "at the end of any round, ", "end": "when the game ends, "}[card.when]
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in [lead + sentences[0], *sentences[1:]])


def _gains(card: InLawCard) -> str:
    clauses, once = [], _amounts(card, "reward")
    if isinstance(card.points, int) and card.points < 0:
        clauses.append(f"loses {joined(_amounts(card, 'points'))}")
    else:
        once += _amounts(card, "points")
    income = _amounts(card, "cash", "rerolls", "nudges")
    if not card.each_round:
        once, income = once + income, []
    if once:
        clauses.append(f"gains {joined(once)}")
    if income:
        clauses.append(f"gains {joined(income)}, now and every round")
    return ", and ".join(clauses)


def _losses(card: InLawCard) -> str:
    verbs = {"penalty": "crosses out", "fine": "pays a fine of", "lose_points": "loses"}
    losses = joined([f"{verb} {amount}" for stake, verb in verbs.items() for amount in _amounts(card, stake)])
    return losses.replace("a fine of dollars equal", "a fine equal")


def _amounts(card: InLawCard, *stakes: str) -> list[str]:
    found = []
    for stake in stakes:
        amount, unit = getattr(card, stake), UNITS[stake]
        if amount == "fines":
            found.append(MEASURES["fines"].noun + (" in points" if unit == "point" else ""))
        elif isinstance(amount, str):
            found.append(f"{unit}s equal to {WORDS.number(card.tree(stake))}")
        elif amount:
            found.append(
                f"${amount}" if unit == "dollar" else f"a {unit}" if abs(amount) == 1 else f"{abs(amount)} {unit}s"
            )
    return found
