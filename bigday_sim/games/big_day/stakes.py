"""Resolving a card: who is rewarded, who is punished, and what each gets. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask, Struct, array
from bigday_sim.compiler.pointers import local, out_of_line
from bigday_sim.games.big_day import abilities, state
from bigday_sim.games.big_day.amounts import worked_out
from bigday_sim.games.big_day.scoring import check_scores
from bigday_sim.games.big_day.sheet import collect, cross_out_hearts, fill_hearts, gain_rerolls_and_nudges
from bigday_sim.games.big_day.state import MAX_PLAYERS, NEVER, STAKES, BigDay, Card, PackedRules, Sheet

LOWEST, HIGHEST = (tuple(limits[end] for limits in STAKES.values()) for end in (0, 1))
STAKE_COUNT = len(STAKES)
INCOME = (state.CASH, state.REROLLS, state.NUDGES)


class Standings(Struct):
    by_seat: list[Ints] = array(MAX_PLAYERS)


class Share(Struct):
    """What a card has in store for one player."""

    rewarded: Mask
    punished: Mask
    stakes: list[Ints] = array(STAKE_COUNT)


class Shares(Struct):
    by_seat: list[Share] = array(MAX_PLAYERS)


def verdict(card: Card, rules: PackedRules, mine: Ints, best: Ints, worst: Ints) -> tuple[Mask, Mask]:
    """Whether a player with this standing is rewarded, and whether punished."""
    contested = best != worst
    wins = (mine == best) & (contested | (rules.all_tied_rewards != 0))
    loses = (mine == worst) & (contested | (rules.all_tied_punishes != 0))
    return where(card.has_goal, mine >= card.goal, wins), where(card.has_goal, mine < card.goal, loses)


def best_and_worst(game: BigDay, standings: Standings) -> tuple[Ints, Ints]:
    best, worst = as_ints(-NEVER), as_ints(NEVER)
    for seat in range(game.players):
        best, worst = max(best, standings.by_seat[seat]), min(worst, standings.by_seat[seat])
    return best, worst


@out_of_line
def resolve(game: BigDay, rules: PackedRules, card: Card, standings: Standings, due: Mask, slot: int) -> None:
    """Everything is worked out before anything is handed out. `slot` is the card's place in `game.verdicts`."""
    shares, counts = local(Shares).by_seat, due & (game.voided != rules.deck.number[card.index] + 1)
    best, worst = best_and_worst(game, standings)
    game.verdicts[slot] = where(due, where(best == worst, state.RESOLVED | state.TIED, state.RESOLVED), 0)
    for seat in range(game.players):
        rewarded, punished = verdict(card, rules, standings.by_seat[seat], best, worst)
        shares[seat].rewarded, shares[seat].punished = rewarded & counts, punished & counts
        game.verdicts[slot] |= where(rewarded, 1 << seat, 0) | where(punished, 1 << MAX_PLAYERS + seat, 0)
    if rules.deck.stakes_in_use == STAKE_COUNT:
        work_out_stakes(game, rules, card, shares)
        note_uneven_amounts(game, shares, slot)
    for seat in range(game.players):
        stakes = shares[seat].stakes if rules.deck.stakes_in_use == STAKE_COUNT else card.stakes
        reward(game.sheets[seat], rules, card, stakes, shares[seat].rewarded)
        punish(game.sheets[seat], stakes, shares[seat].punished)
    check_scores(game, rules)
    if rules.abilities.card_count:
        winners = as_ints(0)
        for seat in range(game.players):
            winners |= where(shares[seat].rewarded, 1 << seat, 0)
        abilities.hand_out(game, rules, rules.deck.held[card.index], winners)


def work_out_stakes(game: BigDay, rules: PackedRules, card: Card, shares: list[Share]) -> None:
    """The fine is the last stake and comes first here, since `cash` and `points` may share it out."""
    for stake in range(STAKE_COUNT - 1, -1, -1):
        formulas = rules.deck.stake_formulas[stake][card.index]
        for seat in range(game.players):
            share, own = shares[seat], game.sheets[seat]
            amount = worked_out(formulas, share.rewarded | share.punished, game, rules, seat, own, card.stakes[stake])
            share.stakes[stake] = min(max(amount, LOWEST[stake]), HIGHEST[stake])
        if stake == state.FINE:
            share_out_fines(game, shares)


def note_uneven_amounts(game: BigDay, shares: list[Share], slot: int) -> None:
    """For `balance`. If everyone passes, and a formula pays them differently, that is no tie."""
    worths, rewarded = local(Standings), as_ints(0)
    for seat in range(game.players):
        share, worth = shares[seat], as_ints(0)
        for stake in range(STAKE_COUNT):
            is_loss = stake == state.PENALTY or stake >= state.LOSE_POINTS
            worth += (
                where(share.punished, -share.stakes[stake], 0)
                if is_loss
                else where(share.rewarded, share.stakes[stake], 0)
            )
        worths.by_seat[seat], rewarded = worth, rewarded + share.rewarded
    best, worst = best_and_worst(game, worths)
    marks = where(rewarded == 0, state.RESOLVED | state.NONE_REWARDED, state.RESOLVED | state.ALL_REWARDED)
    for seat in range(game.players):
        worth = worths.by_seat[seat]
        marks |= where(worth == best, 1 << seat, 0) | where(worth == worst, 1 << MAX_PLAYERS + seat, 0)
    alike = (rewarded == 0) | (rewarded == game.players)
    game.verdicts[slot] = where(alike & (best != worst), marks, game.verdicts[slot])


def share_out_fines(game: BigDay, shares: list[Share]) -> None:
    fines, rewarded = as_ints(0), as_ints(0)
    for seat in range(game.players):
        share = shares[seat]
        share.stakes[state.FINE] = min(share.stakes[state.FINE], game.sheets[seat].money)
        fines, rewarded = fines + where(share.punished, share.stakes[state.FINE], 0), rewarded + share.rewarded
    for seat in range(game.players):
        game.sheets[seat].fines = fines // rewarded


def reward(sheet: Sheet, rules: PackedRules, card: Card, stakes: list[Ints], rewarded: Mask) -> None:
    sheet.card_points += where(rewarded, stakes[state.POINTS], 0)
    sheet.cards_won += rewarded
    heart_cash = fill_hearts(sheet, rules, where(rewarded, stakes[state.REWARD], 0))
    collect(sheet, rules, as_ints(0), where(rewarded, stakes[state.CASH], 0) + where(rules.in_law_pays, heart_cash, 0))
    if rules.deck.stakes_in_use == STAKE_COUNT and anywhere(rewarded):
        gain_rerolls_and_nudges(
            sheet, where(rewarded, stakes[state.REROLLS], 0), where(rewarded, stakes[state.NUDGES], 0)
        )
        for kind, stake in enumerate(INCOME):
            lasting = where(rewarded & card.each_round, stakes[stake], 0)
            sheet.income[kind] = min(sheet.income[kind] + lasting, HIGHEST[stake])


def punish(sheet: Sheet, stakes: list[Ints], punished: Mask) -> None:
    cross_out_hearts(sheet, where(punished, stakes[state.PENALTY], 0))
    sheet.money -= where(punished, stakes[state.FINE], 0)
    sheet.card_points -= where(punished, stakes[state.LOSE_POINTS], 0)


def pay_income(sheet: Sheet, rules: PackedRules, playing: Mask) -> None:
    collect(sheet, rules, as_ints(0), where(playing, sheet.income[0], 0))
    gain_rerolls_and_nudges(sheet, where(playing, sheet.income[1], 0), where(playing, sheet.income[2], 0))


def resolve_card(game: BigDay, rules: PackedRules, playing: Mask) -> None:
    standings = local(Standings)
    if rules.abilities.card_count:
        playing &= rules.deck.is_event[game.card.index] == 0
    for seat in range(game.players):
        standings.by_seat[seat] = game.sheets[seat].standing
    resolve(game, rules, game.card, standings, playing, state.ROUND_CARD)
