"""Luck or skill, is it over early, and how many choices matter? These are `analyse`'s answers."""

from bigday_sim import analyse
from findings import SEED, Answer, estimates, publish, table


def answer(scale: float) -> Answer:
    result = analyse(games=round(48_000 * scale), seed=SEED)
    found = {
        "one against three of the rung below": estimates(result.ladder),
        "figures": estimates(result.figures, "value"),
    }
    return Answer(table(found, "kind", "measure", "value"), result.plot("ladder"))


if __name__ == "__main__":
    publish(answer)
