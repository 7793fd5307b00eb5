"""What `balance` needs of a user's card game."""

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import ZoneProbe
from bigday_sim.kit.declarations import ZonePlace
from bigday_sim.kit.moves import CARD, MoveList


class KitZones(ZoneProbe):
    def __init__(self, zones: list[ZonePlace], moves: MoveList) -> None:
        self._zones, self._moves = zones, moves
        self.verb = next((name for name, arguments in moves.kinds.items() if CARD in arguments.values()), "")

    def counts(self, states: Memory, cards: int) -> Memory:
        return np.stack([zone.of(states["games"])["counts"][..., :cards] for zone in self._zones], axis=2)

    def owners(self) -> Memory:
        return np.array([-1 if zone.seat is None else zone.seat for zone in self._zones])

    def uses(self, cards: int) -> Memory:
        named = (
            self._moves.values_of(n, CARD)[0] if name == self.verb else -1
            for n, (_, name, _) in enumerate(self._moves.entries)
        )
        return np.array(list(named))[:, np.newaxis] == np.arange(cards)

    def swap(self, states: Memory, games: tuple[Memory, Memory], zones: Memory, card: int, others: Memory) -> None:
        """One copy that is about to be drawn is swapped. Where players choose, every copy is, or they would just take
        the next, and any choices that are sealed are made again."""
        fields = states["games"]
        due = fields["draw_queue"][
            *games,
            np.minimum(fields["draws_asked"][games] - fields["draws_due"][games], fields["draw_queue"].shape[-1] - 1),
        ]
        is_drawn = (fields["draws_due"][games] > 0) & (due["source"] == zones)
        fields["forced_card"][games] = is_drawn * (others + 1)
        fields["unsealed_seats"][games] = fields["sealing_seats"][games]
        for index, zone in enumerate(self._zones):
            counts, here = zone.of(fields)["counts"], zones == index
            blocks, lanes = games[0][here], games[1][here]
            swapped = np.where(is_drawn[here], 1, counts[blocks, lanes, card])
            counts[blocks, lanes, card] -= swapped
            counts[blocks, lanes, others[here]] += swapped
