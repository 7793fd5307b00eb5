"""How the networks know a card: by its columns, and as the one card that has just those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bigday_sim.core.game import Setup
from bigday_sim.kit.model import KitModel

OF_A_CARD = " | "
"""In the name of a weight that belongs to one card, it stands between the place and the card."""
CAUTION = 0.1
"""How far the trend across the known cards is shrunk towards none, as in ridge regression."""


@dataclass(frozen=True)
class Identity:
    name: str
    """Two cards with the same columns have the same name here."""
    traits: Mapping[str, float]
    """Its columns that are not 0. Each word of a column is a trait of its own."""

    def amounts_in(self, place: str) -> dict[str, float]:
        by_trait = {f"{place}, {trait}": amount for trait, amount in self.traits.items()}
        return {f"{place}{OF_A_CARD}{self.name}": 1, f"{place}, any card": 1, **by_trait}


def identities(setup: Setup) -> list[Identity]:
    """By card. In a deck with no columns, only their order tells cards apart."""
    if not isinstance(setup.rules, KitModel):
        return []
    found = []
    for number, card in enumerate(setup.rules.deck):
        traits: dict[str, float] = {}
        for column in setup.rules.column_specs:
            value = getattr(card, column)
            if isinstance(value, str):
                traits[f"{column} {value}"] = 1
            elif value:
                traits[column] = int(value)
        name = ", ".join(f"{trait} {amount}" for trait, amount in traits.items())
        found.append(Identity(name if setup.rules.column_specs else f"card {number}", traits))
    return found


def likeness(card: Identity, known: Sequence[Identity]) -> dict[str, float]:
    """The shares of known cards that stand in for one that was not learned: the nearest of them, moved along the trend
    that they all show by as much as its columns differ."""
    traits = list(dict.fromkeys(trait for each in known for trait in each.traits))
    if not traits:
        return {}
    table = np.array([[each.traits.get(trait, 0) for trait in traits] for each in known], float)
    centre, spread = table.mean(axis=0), np.maximum(table.std(axis=0), 0.5)
    table = (table - centre) / spread
    gaps = (np.array([card.traits.get(trait, 0) for trait in traits]) - centre) / spread - table
    nearest = int(np.abs(gaps).sum(axis=1).round(6).argmin())
    shares = table @ np.linalg.solve(table.T @ table + CAUTION * len(known) * np.eye(len(traits)), gaps[nearest])
    shares[nearest] += 1
    return {each.name: round(float(share), 3) for each, share in zip(known, shares, strict=True)}
