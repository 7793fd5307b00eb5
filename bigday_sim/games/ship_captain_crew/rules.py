"""The rules, one game at a time. Compiled."""

from bigday_sim.compiler.lanes import count_bits, lowest_bit
from bigday_sim.compiler.layout import Short, Struct, array
from bigday_sim.core.scalar.state import State, roll
from bigday_sim.core.turn import MAX_PLAYERS

DICE, ROLLS, ROLES = 5, 3, 3
STOP, REROLL, KEEP_HIGH, KEEP_LOW = range(4)
MOVES = 4


class VoyageRules(Struct):
    rounds: int
    shifting_cargo: bool
    bow_to_stern: bool
    admirals_choice: bool
    long_voyage: bool
    dropping_anchor: bool


class Voyage(State):
    chips: list[Short] = array(MAX_PLAYERS)
    """Won less anted."""
    pot: int
    starter: int
    contenders: int
    """A bit for each seat in this round, or in this roll-off."""
    turns_taken: int
    to_beat: int
    leaders: int
    """A bit for each seat that has made `to_beat`."""
    rolls_left: int
    roles: int
    """How many of ship, captain and crew are set aside."""
    cargo: list[Short] = array(2)
    """The higher die first. A die that is being rerolled is 0."""


def start(game: Voyage, rules: VoyageRules) -> None:
    begin_round(game)


def begin_round(game: Voyage) -> None:
    game.rounds += 1
    for seat in range(game.players):
        game.chips[seat] -= 1
    game.pot += game.players
    begin_contest(game, (1 << game.players) - 1)


def begin_contest(game: Voyage, contenders: int) -> None:
    game.contenders, game.turns_taken, game.to_beat, game.leaders = contenders, 0, 0, 0
    begin_turn(game, game.starter)


def begin_turn(game: Voyage, seat: int) -> None:
    """For the first contender at or to the left of `seat`."""
    while not game.contenders >> seat % game.players & 1:
        seat += 1
    game.seat, game.rolls_left, game.roles = seat % game.players, ROLLS, 0
    game.cargo[0] = game.cargo[1] = 0
    game.occasion += 1
    roll_dice(game, DICE)


def roll_dice(game: Voyage, count: int) -> None:
    game.rolls_left -= 1
    for _ in range(count):
        roll(game, 6)


def face_for(role: int, rules: VoyageRules) -> int:
    return 1 + role if rules.bow_to_stern else 6 - role


def rolled(game: Voyage, rules: VoyageRules, faces: list[int]) -> None:
    count = DICE - game.roles - (game.cargo[0] > 0)
    while game.roles < ROLES and set_aside(faces, count, face_for(game.roles, rules)):
        game.roles += 1
        count -= 1
    if game.roles == ROLES:
        other = game.cargo[0] if count == 1 else faces[1]
        game.cargo[0], game.cargo[1] = max(faces[0], other), min(faces[0], other)
    if not game.rolls_left:
        end_turn(game, rules)
    elif game.roles < ROLES:
        roll_dice(game, count)


def set_aside(faces: list[int], count: int, wanted: int) -> bool:
    for die in range(count):
        if faces[die] == wanted:
            faces[die] = faces[count - 1]
            return True
    return False


def legal(game: Voyage, rules: VoyageRules, move: int) -> bool:
    if move == KEEP_LOW and game.cargo[0] == game.cargo[1]:
        return False
    return move in (STOP, REROLL) or rules.shifting_cargo != 0


def play(game: Voyage, rules: VoyageRules, move: int) -> None:
    if move == STOP:
        end_turn(game, rules)
    else:
        game.cargo[0], game.cargo[1] = 0 if move == REROLL else game.cargo[move - KEEP_HIGH], 0
        roll_dice(game, 2 if move == REROLL else 1)


def cargo_score(game: Voyage, rules: VoyageRules) -> int:
    """What the player would score by stopping now."""
    if game.roles < ROLES:
        return 0
    return game.cargo[0] + game.cargo[1] + (game.rolls_left if rules.dropping_anchor else 0)


def end_turn(game: Voyage, rules: VoyageRules) -> None:
    made = cargo_score(game, rules)
    if made > game.to_beat:
        game.to_beat, game.leaders = made, 0
    if made == game.to_beat:
        game.leaders |= 1 << game.seat
    game.turns_taken += 1
    if game.turns_taken < count_bits(game.contenders):
        begin_turn(game, game.seat + 1)
    elif count_bits(game.leaders) == 1:
        winner = lowest_bit(game.leaders)
        game.chips[winner], game.pot = game.chips[winner] + game.pot, 0
        end_round(game, rules, winner)
    elif rules.long_voyage:
        end_round(game, rules, game.starter)
    else:
        begin_contest(game, game.leaders)


def end_round(game: Voyage, rules: VoyageRules, admiral: int) -> None:
    game.starter = admiral if rules.admirals_choice else (game.starter + 1) % game.players
    game.over = game.rounds >= rules.rounds and game.pot == 0
    if not game.over:
        begin_round(game)


def score(game: Voyage, rules: VoyageRules, seat: int) -> int:
    return game.chips[seat]
