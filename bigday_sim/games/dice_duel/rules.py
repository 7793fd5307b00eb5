"""The course of a match, one game at a time. Compiled."""

from bigday_sim.compiler.lanes import count_bits, lowest_bit
from bigday_sim.compiler.pointers import address_of, copy_bytes, size_of
from bigday_sim.core.scalar.state import roll
from bigday_sim.games.dice_duel import state
from bigday_sim.games.dice_duel.attacks import dice_where, each, offer_attacks
from bigday_sim.games.dice_duel.state import MAX_DICE, Corner, Duel, DuelRules, Fighter, ask, offer


def start(game: Duel, rules: DuelRules) -> None:
    game.corners[1].seat = 1
    for seat in range(game.players):
        if rules.dealt:
            roll(game, rules.roster_size - seat)
        else:
            take_fighter(game, rules, seat, rules.chosen[seat])
    if not rules.dealt:
        begin_round(game)


def rolled(game: Duel, rules: DuelRules, faces: list[int]) -> None:
    if game.phase == state.DEALING:
        deal_fighters(game, rules, faces)
        begin_round(game)
    elif game.phase == state.OPENING:
        show_faces(
            game.corners[1],
            game.corners[1].in_play,
            faces,
            show_faces(game.corners[0], game.corners[0].in_play, faces, 0),
        )
        first = first_to_move(game)
        if first < 0:
            end_round(game, rules, -1)
        else:
            offer_attacks(game, first)
    else:
        show_faces(game.corners[game.seat % 2], game.rolling, faces, 0)
        after_reroll(game)


def play(game: Duel, rules: DuelRules, move: int) -> None:
    choice, team, fighter = game.menu[move], game.seat % 2, game.fighters[game.seat]
    if game.phase == state.ATTACKING:
        if choice == state.PASS:
            offer_attacks(game, 1 - team)
        else:
            attack(game, rules, choice & 255, choice >> 8)
    elif game.phase == state.GOING_AGAIN:
        fighter.uses -= choice
        offer_attacks(game, team if choice else 1 - team)
    elif game.phase == state.TAGGING:
        game.corners[team].seat = choice
        power_up_or_fight(game, team)
    elif game.phase == state.POWERING_UP:
        power_up(game, fighter, choice)
    else:
        for die in range(MAX_DICE):
            if fighter.kinds[die] == state.SWING:
                fighter.sizes[die] = choice
        power_up_or_fight(game, team)


def score(game: Duel, rules: DuelRules, seat: int) -> int:
    return game.corners[seat % 2].wins


def take_fighter(game: Duel, rules: DuelRules, seat: int, number: int) -> None:
    copy_bytes(address_of(game.fighters[seat]), address_of(rules.roster[number]), size_of(Fighter))


def deal_fighters(game: Duel, rules: DuelRules, faces: list[int]) -> None:
    """A seat's die counts along the fighters that are not yet taken."""
    for seat in range(game.players):
        number, to_count = -1, faces[seat] + 0
        while to_count:
            number += 1
            to_count -= 1
            for earlier in range(seat):
                to_count += game.fighters[earlier].number == number
        take_fighter(game, rules, seat, number)


def begin_round(game: Duel) -> None:
    game.phase, game.rounds, game.occasion = state.OPENING, game.rounds + 1, game.rounds + 1
    for team in range(2):
        corner = game.corners[team]
        fighter = game.fighters[corner.seat]
        corner.in_play = dice_of(fighter, state.STARTING) | dice_of(fighter, state.SWING)
        corner.waiting, corner.captured = dice_of(fighter, state.RECRUIT), 0
        for die in range(MAX_DICE):
            corner.faces[die] = fighter.sizes[die] if corner.waiting >> die & 1 else 0
        throw(game, fighter, corner.in_play)


def dice_of(fighter: Fighter, kind: int) -> int:
    return dice_where(each(fighter.kinds) == kind)


def throw(game: Duel, fighter: Fighter, dice: int) -> None:
    game.rolling = dice
    while dice:
        die, dice = lowest_bit(dice), dice & (dice - 1)
        roll(game, fighter.sizes[die])


def show_faces(corner: Corner, dice: int, faces: list[int], used: int) -> int:
    while dice:
        die, dice = lowest_bit(dice), dice & (dice - 1)
        corner.faces[die] = faces[used]
        used += 1
    return used


def first_to_move(game: Duel) -> int:
    """The team with more dice at the lowest number where the two differ, or -1 if they never do.
    That is the same as comparing lowest with lowest until one is lower or runs out."""
    for face in range(1, state.MAX_SIZE + 1):
        lead = showing(game.corners[0], face) - showing(game.corners[1], face)
        if lead:
            return 0 if lead > 0 else 1
    return -1


def showing(corner: Corner, face: int) -> int:
    return count_bits(corner.in_play & dice_where(each(corner.faces) == face))


def attack(game: Duel, rules: DuelRules, attackers: int, target: int) -> None:
    mine, theirs = game.corners[game.seat % 2], game.corners[1 - game.seat % 2]
    mine.captured += game.fighters[theirs.seat].sizes[target]
    theirs.in_play &= ~(1 << target)
    mine.in_play, mine.waiting = mine.in_play | attackers, mine.waiting & ~attackers
    if theirs.in_play:
        game.phase = state.REROLLING
        throw(game, game.fighters[game.seat], attackers)
    else:
        lead = half_points(game, 0) - half_points(game, 1)
        end_round(game, rules, -1 if lead == 0 else 0 if lead > 0 else 1)


def after_reroll(game: Duel) -> None:
    fighter, ones = game.fighters[game.seat], game.rolling & dice_where(each(game.corners[game.seat % 2].faces) == 1)
    if fighter.ability == state.REROLL_ONES and game.phase == state.REROLLING and ones:
        game.phase = state.REROLLING_ONES
        throw(game, fighter, ones)
    elif fighter.uses:
        ask(game, state.GOING_AGAIN, game.seat)
        offer(game, 0)
        offer(game, 1)
    else:
        offer_attacks(game, 1 - game.seat % 2)


def half_points(game: Duel, team: int) -> int:
    corner = game.corners[team]
    points = 2 * corner.captured
    for die in range(MAX_DICE):
        points += game.fighters[corner.seat].sizes[die] * (corner.in_play >> die & 1)
    return points


def end_round(game: Duel, rules: DuelRules, winner: int) -> None:
    """`winner` is a team, or -1 for a draw."""
    if winner >= 0:
        game.corners[winner].wins += 1
    if winner >= 0 and game.corners[winner].wins == rules.rounds_to_win:
        game.over = True
    elif game.rounds == rules.max_rounds:
        game.over, game.ending = True, state.BY_ROUND_LIMIT
    elif winner < 0:
        begin_round(game)
    else:
        loser = game.corners[1 - winner].seat
        ask(game, state.TAGGING, loser)
        for mate in range(1 - winner, game.players, 2):
            if mate != loser:
                offer(game, mate)
        if not game.choices:
            power_up_or_fight(game, 1 - winner)


def power_up_or_fight(game: Duel, team: int) -> None:
    """A fighter is owed a power-up for each round that its team has lost."""
    seat = game.corners[team].seat
    fighter = game.fighters[seat]
    if fighter.power_ups == game.corners[1 - team].wins:
        begin_round(game)
        return
    ask(game, state.POWERING_UP, seat)
    offer(game, 0)
    reserve = dice_of(fighter, state.RESERVE)
    for die in range(MAX_DICE):
        if is_first_of_its_size(fighter, reserve, die):
            offer(game, 1 << die)
            for second in range(die + 1, MAX_DICE if fighter.ability == state.DOUBLE_RESERVE else 0):
                if is_first_of_its_size(fighter, reserve & ~(1 << die), second):
                    offer(game, 1 << die | 1 << second)


def is_first_of_its_size(fighter: Fighter, dice: int, die: int) -> bool:
    for other in range(die):
        if dice >> other & 1 and fighter.sizes[other] == fighter.sizes[die]:
            return False
    return dice >> die & 1 == 1


def power_up(game: Duel, fighter: Fighter, dice: int) -> None:
    fighter.power_ups += 1
    for die in range(MAX_DICE):
        if dice >> die & 1:
            fighter.kinds[die] = state.STARTING
    if dice_of(fighter, state.SWING):
        ask(game, state.SWINGING, game.seat)
        for size in range(state.SMALLEST_SWING, state.LARGEST_SWING + 1):
            offer(game, size)
    else:
        power_up_or_fight(game, game.seat % 2)
