"""The course of a game: the roll, the draft, the last die, the card and the end. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.compiler.pointers import address_of, at, local, size_of
from bigday_sim.core.luck import Luck, draw_word, draw_words, roll_from
from bigday_sim.core.turn import CHANCE, MOVES_PER_WORD, OVER, Event
from bigday_sim.games.big_day import abilities, card_moves, dealing, draft, modifiers, state
from bigday_sim.games.big_day.amounts import field_of
from bigday_sim.games.big_day.cards import measure_again, measure_everyone, top_card, turn_up
from bigday_sim.games.big_day.objectives import deal_objective, next_objective, resolve_objectives
from bigday_sim.games.big_day.scoring import check_scores, whole_score
from bigday_sim.games.big_day.sheet import collect, use_modified_die
from bigday_sim.games.big_day.stakes import pay_income, resolve_card
from bigday_sim.games.big_day.state import DICE, MOVES, NEVER, PASS, PICKS, REROLL, BigDay, Field, PackedRules, Sheet

FOR_ROLLING = 0


def start(game: BigDay, rules: PackedRules) -> None:
    game.words = (MOVES + rules.abilities.move_count - 1) // MOVES_PER_WORD + 1
    for seat in range(game.players):
        sheet = game.sheets[seat]
        sheet.empty_hearts, sheet.card_points = rules.hearts, rules.start_points[seat]
        sheet.rerolls_given = rules.start_rerolls[seat]
        collect(sheet, rules, as_ints(0), as_ints(rules.start_money[seat]))
    check_scores(game, rules)
    deal_or_begin(game, rules)


def draw(game: BigDay, rules: PackedRules, luck: Luck, event: Event) -> None:
    """Luck is keyed by the round, the turn and the attempt, so it does not depend on what players did."""
    if game.phase == state.REROLLING:
        side, _ = roll_from(draw_word(luck, game.round, 8 * game.attempt + game.turn), 6)
        event.values[0] = rules.faces[8 * game.colour + side] if rules.has_own_dice else side
    elif game.phase == state.ROLLING:
        first, second = draw_words(luck, game.round, FOR_ROLLING)
        for colour in range(3):
            event.values[2 * colour], first = roll_from(first, 6)
            event.values[2 * colour + 1], second = roll_from(second, 6)
        for die in range(DICE if rules.has_own_dice else 0):
            event.values[die] = rules.faces[8 * (die >> 1) + event.values[die]]
    elif game.phase == state.TURNING_CARD:
        event.values[0] = top_card(game, rules, luck)
    elif game.phase == state.DEALING:
        event.values[0] = next_objective(game, rules, luck)
    elif state.DEALING_MARKET <= game.phase <= state.DEALING_SECRETS:
        event.values[0] = dealing.next_card(game, rules, luck)


def apply(game: BigDay, rules: PackedRules, event: Event) -> None:
    if game.seat != CHANCE:
        make_move(game, rules, event.values[0])
    elif game.phase == state.REROLLING:
        game.pips = where(game.moving, event.values[0], game.pips)
        choose_again(game)
    elif game.phase == state.TURNING_CARD:
        turn_up(game, rules, event.values[0])
        await_chance(game, state.ROLLING, playing(game))
    elif game.phase == state.ROLLING:
        game.rolls += playing(game)
        draft.lay_out_dice(game, event)
        if rules.abilities.card_count:
            abilities.begin_round(game, rules, playing(game))
            after_abilities(game, rules)
        find_group(game, 0)
        begin_turn(game, rules)
    elif game.phase == state.RESOLVING:
        end_round(game, rules)
    elif game.phase == state.SCORING:
        score_the_end(game, rules)
    else:
        set_up(game, rules, event.values[0])
    if not anywhere(game.live):
        game.seat = OVER
    elif not anywhere(playing(game)):
        await_chance(game, state.SCORING, game.live)
    elif game.seat != CHANCE:
        draft.find_legal_moves(game, rules)
        if rules.abilities.card_count:
            modifiers.allow_for_costs(game, rules)
            card_moves.find_card_moves(game, rules)


def playing(game: BigDay) -> Mask:
    """A game that has ended stays live until its objectives and its `at the end` abilities are scored."""
    return game.live & ~game.ended


def drafting(game: BigDay) -> Mask:
    """Games that have different first players take their drafts one group after another."""
    return playing(game) & (game.starters == game.starter)


def await_chance(game: BigDay, phase: int, games: Mask) -> None:
    game.seat, game.phase, game.moving = CHANCE, phase, games


def set_up(game: BigDay, rules: PackedRules, dealt: Ints) -> None:
    if game.phase == state.DEALING:
        deal_objective(game, rules, dealt)
    elif game.phase == state.SETTING_UP:
        abilities.begin_game(game, rules)
    else:
        dealing.deal(game, rules, dealt)
    deal_or_begin(game, rules)


def deal_or_begin(game: BigDay, rules: PackedRules) -> None:
    if game.objectives_dealt < rules.objectives_dealt:
        await_chance(game, state.DEALING, game.live)
    elif rules.abilities.card_count and game.phase != state.SETTING_UP:
        await_chance(game, dealing.next_phase(game, rules), game.live)
    else:
        begin_round(game, rules)


def begin_round(game: BigDay, rules: PackedRules) -> None:
    if rules.first_player == state.NEXT_LEFT:
        game.starters = game.round % game.players
    elif rules.first_player == state.LAST_PLACE and game.round:
        game.starters = last_place(game, rules)
    find_group(game, 0)
    if anywhere(playing(game) & ~drafting(game)):  # such blocks must look alike until the roll, to be merged
        game.starter, game.player = 0, 0
    for seat in range(game.players if rules.deck.has_formulas else 0):
        game.sheets[seat].round += playing(game)
        if rules.measures_gains:
            remember(game.round_start[seat], game.sheets[seat], playing(game))
    await_chance(game, state.TURNING_CARD if rules.deck.size else state.ROLLING, playing(game))


def last_place(game: BigDay, rules: PackedRules) -> Ints:
    """Of those level, the first to the left of the last starter."""
    found, lowest, nearest = as_ints(0), as_ints(NEVER), as_ints(0)
    for seat in range(game.players):
        score = whole_score(game.sheets[seat], rules)
        places = seat - game.starters + where(seat > game.starters, 0, game.players)
        is_last = (score < lowest) | ((score == lowest) & (places < nearest))
        found, lowest, nearest = where(is_last, seat, found), min(score, lowest), where(is_last, places, nearest)
    return found


def remember(copy: Sheet, sheet: Sheet, games: Mask) -> None:
    for index in range(size_of(Sheet) // size_of(Field)):
        at(Field, address_of(copy), index).value = where(games, field_of(sheet, index), field_of(copy, index))


def find_group(game: BigDay, lowest_starter: int) -> bool:
    for starter in range(lowest_starter, game.players):
        if anywhere(playing(game) & (game.starters == starter)):
            game.starter, game.player, game.turn = starter, starter, 0
            return True
    return False


def after_abilities(game: BigDay, rules: PackedRules) -> None:
    """For those of a roll, an action or a purchase, which may have changed anyone's sheet."""
    measure_everyone(game, rules)
    if rules.ending == state.AT_ONCE:
        game.ending = where(playing(game) & anyone_out_of_hearts(game), state.BY_CARD, game.ending)
        end_games(game, rules, anyone_out_of_hearts(game))


def begin_turn(game: BigDay, rules: PackedRules) -> None:
    game.player = draft.whose_turn(game, rules)
    game.seat, game.moving, game.attempt = game.player, drafting(game), 0
    draft.offer_the_table(game)


def make_move(game: BigDay, rules: PackedRules, move: Ints) -> None:
    """Games that have chosen a die wait while others play or buy cards. Then all take their dice together."""
    if rules.abilities.move_count and card_moves.are_open(game):
        with_cards = game.moving & (move >= MOVES)
        game.held.chosen = where(game.moving, move, game.held.chosen)
        if anywhere(with_cards):
            card_moves.play_or_buy(game, rules, where(with_cards, move, 0))
            after_abilities(game, rules)
            game.moving = with_cards & playing(game)
            if anywhere(game.moving):
                return
        move, game.moving = game.held.chosen, drafting(game)
    draft.take_die(game, move)
    change_or_use(game, rules)


def change_or_use(game: BigDay, rules: PackedRules) -> None:
    """Games that have chosen a use wait while others reroll or nudge. Then all use their dice together."""
    sheet, rerolls = game.sheets[game.player], game.moving & (game.use == REROLL)
    if not anywhere(game.moving & (game.use >= REROLL)):
        use_the_die(game, rules, where(drafting(game), game.use, PASS))
        end_turn(game, rules)
        return
    game.attempt += 1
    sheet.rerolls_used += rerolls
    if rules.has_nudges:
        draft.nudge_die(game)
    if anywhere(rerolls):
        await_chance(game, state.REROLLING, rerolls)
    else:
        choose_again(game)


def use_the_die(game: BigDay, rules: PackedRules, use: Ints) -> None:
    amount, before = game.pips, local(abilities.Sheets)
    if rules.abilities.card_count:
        amount = modifiers.for_die_in_hand(game, rules, use)
        abilities.remember_sheets(before, game, rules)
    use_modified_die(game.sheets[game.player], rules, game.colour, game.pips, use, amount)
    check_scores(game, rules)
    measure_again(game, rules, game.player)
    if rules.abilities.card_count and abilities.after_a_die(game, rules, use <= state.MONEY, before):
        measure_everyone(game, rules)


def choose_again(game: BigDay) -> None:
    game.moving = drafting(game) & (game.use >= REROLL)
    draft.offer_die_in_hand(game)


def end_turn(game: BigDay, rules: PackedRules) -> None:
    game.turn += 1
    all_have_chosen = game.turn == PICKS + game.players
    # The last die counts as used by all at the same moment.
    if rules.ending == state.AT_ONCE and (game.turn <= PICKS or all_have_chosen):
        end_games(game, rules, anyone_out_of_hearts(game))
    if (not all_have_chosen and anywhere(drafting(game))) or find_group(game, game.starter + 1):
        begin_turn(game, rules)
    else:
        await_chance(game, state.RESOLVING, playing(game))


def end_round(game: BigDay, rules: PackedRules) -> None:
    out_by_a_die = anyone_out_of_hearts(game)
    if rules.has_income:
        for seat in range(game.players):
            pay_income(game.sheets[seat], rules, playing(game))
        check_scores(game, rules)
        measure_everyone(game, rules)
    if rules.abilities.card_count:
        abilities.end_round(game, rules, playing(game))
        measure_everyone(game, rules)
    if rules.deck.size:
        resolve_card(game, rules, playing(game))
    if rules.objectives:
        resolve_objectives(game, rules, state.FIRST, playing(game))
    game.round += 1
    game.ending = where(playing(game) & anyone_out_of_hearts(game) & ~out_by_a_die, state.BY_CARD, game.ending)
    if rules.ending != state.EQUAL_TURNS or game.round % game.players == 0:
        end_games(game, rules, anyone_out_of_hearts(game))
    if game.round == rules.max_rounds:
        game.ending = where(playing(game), state.BY_ROUND_LIMIT, game.ending)
        end_games(game, rules, game.live)
    begin_round(game, rules)


def score_the_end(game: BigDay, rules: PackedRules) -> None:
    if rules.abilities.card_count:
        dealing.reveal_secrets(game, rules)
        abilities.end_game(game, rules)
    resolve_objectives(game, rules, state.END, game.live)
    game.live = False


def fewest_empty_hearts(game: BigDay) -> Ints:
    """The game's clock."""
    fewest = game.sheets[0].empty_hearts
    for seat in range(1, game.players):
        fewest = min(fewest, game.sheets[seat].empty_hearts)
    return fewest


def anyone_out_of_hearts(game: BigDay) -> Mask:
    return fewest_empty_hearts(game) == 0


def end_games(game: BigDay, rules: PackedRules, ending_now: Mask) -> None:
    if rules.scores_at_the_end:
        game.ended |= ending_now
    else:
        game.live &= ~ending_now
