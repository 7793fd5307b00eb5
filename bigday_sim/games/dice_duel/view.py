"""A position of Dice Duel."""

from typing import Any, NamedTuple

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.positions import Positions
from bigday_sim.core.scalar.text import ScalarView
from bigday_sim.games.dice_duel import state


class Die(NamedTuple):
    size: int
    face: int
    """0 for a recruit that is waiting."""

    def __str__(self) -> str:
        return f"d{self.size}:{self.face}" if self.face else f"r{self.size}"


class DuelView(ScalarView):
    """A team is 0 or 1, and a seat's team is the seat modulo 2."""

    @property
    def fighters(self) -> list[str]:
        """By seat. Empty until they are dealt."""
        numbers = self.game_fields["fighters"]["number"][: self.players] if self.phase != state.DEALING else []
        return [self.rules.roster[number].name for number in numbers]

    @property
    def fighting(self) -> list[int]:
        """The seat that fights for each team."""
        return self.game_fields["corners"]["seat"].tolist()

    def dice_of(self, team: int) -> list[Die]:
        """Those in play, and the waiting recruits."""
        corner = self.game_fields["corners"][team]
        return self.dice_among(team, int(corner["in_play"] | corner["waiting"]))

    def reserve_of(self, seat: int) -> list[int]:
        fighter = self.game_fields["fighters"][seat]
        return sorted(fighter["sizes"][fighter["kinds"] == state.RESERVE].tolist())

    @property
    def points(self) -> list[float]:
        """By team, as if the round ended here."""
        corners = self.game_fields["corners"]
        kept = (sum(die.size for die in self.dice_among(team, corners["in_play"][team])) for team in range(2))
        return [taken + own / 2 for taken, own in zip(corners["captured"].tolist(), kept, strict=True)]

    def dice_among(self, team: int, bits: int) -> list[Die]:
        corner = self.game_fields["corners"][team]
        sizes, faces = self.game_fields["fighters"]["sizes"][corner["seat"]].tolist(), corner["faces"].tolist()
        dice = (die for die in range(state.MAX_DICE) if bits >> die & 1)
        return sorted(
            (Die(sizes[die], 0 if corner["waiting"] >> die & 1 else faces[die]) for die in dice), key=listed_order
        )

    def seat_details(self, seat: int) -> dict[str, Any]:
        fights = bool(self.fighters) and seat in self.fighting
        return {
            "fighter": self.fighters[seat] if self.fighters else None,
            "dice": [str(die) for die in self.dice_of(seat % 2)] if fights and self.phase != state.OPENING else [],
            "reserve": self.reserve_of(seat),
            "points": self.points[seat % 2] if fights else 0,
        }


def listed_order(die: Die) -> tuple[bool, int, int]:
    return not die.face, die.size, die.face


def observe(positions: Positions) -> dict[str, Memory]:
    """The two corners, the mover's first, and the `menu` that says what each move id means."""
    seat, rows = positions.seen_from(positions.read_field("games", "seat")), list(range(len(positions)))
    corners, fighters = positions.read_field("games", "corners"), positions.read_field("games", "fighters")
    corners = corners[[rows, rows], [seat % 2, 1 - seat % 2]].T
    fighters = fighters[[rows, rows], corners["seat"].T].T
    arrays = {name: corners[name] for name in ("wins", "captured", "faces")}
    arrays |= {name: corners[name][..., None] >> list(range(state.MAX_DICE)) & 1 for name in ("in_play", "waiting")}
    arrays |= {name: fighters[name] for name in ("sizes", "kinds", "ability", "uses")}
    return arrays | {
        "phase": positions.read_field("games", "phase"),
        "menu": positions.read_field("games", "menu") * positions.legal,
    }
