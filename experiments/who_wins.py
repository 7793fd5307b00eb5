"""Who wins among strong players who each follow a plan?"""

from bigday_sim import tournament
from findings import SEED, STYLES, Answer, estimates, publish, table


def answer(scale: float) -> Answer:
    result = tournament(STYLES, games=round(1_000_000 * scale), seed=SEED)
    return Answer(table({"bot": estimates(result.bots), "seat": estimates(result.seats)}, "by", "name"), result.plot())


if __name__ == "__main__":
    publish(answer)
