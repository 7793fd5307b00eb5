"""How often the seat that is dealt a card wins."""

from collections.abc import Mapping
from dataclasses import dataclass

from bigday_sim.compiler.layout import Memory
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, SHARE_UNIT, Estimate


@dataclass(frozen=True)
class Holding:
    holder: Estimate
    blank: Estimate
    """The same seats in the same deals, with a blank in the card's place."""
    others: Estimate
    """The holders of the other cards of its kind."""
    over_a_blank: Estimate
    over_the_others: Estimate

    @classmethod
    def of(cls, sums: Mapping[str, Memory], alpha: float = ALPHA) -> "Holding":
        holder, blank, others = (
            intervals.rate(sums[name], SHARE_UNIT, alpha) for name in ("holder", "blank", "others")
        )
        return cls(
            holder=holder,
            blank=blank,
            others=others,
            over_a_blank=intervals.difference(sums["over a blank"], SHARE_UNIT, alpha),
            over_the_others=intervals.contrast(sums["over the others"], (1, -1), SHARE_UNIT, alpha),
        )
