"""Who wins the first tournament of the README?"""

from bigday_sim import tournament
from findings import Answer, estimates, publish, table


def answer(scale: float) -> Answer:
    result = tournament(games=round(1_000_000 * scale))
    return Answer(table({"bot": estimates(result.bots), "seat": estimates(result.seats)}, "by", "name"), result.plot())


if __name__ == "__main__":
    publish(answer)
