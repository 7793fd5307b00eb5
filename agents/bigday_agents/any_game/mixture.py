"""Learns how to mix moves, in a short game with secrets.

Where a player can bluff, self-play circles round the right mixture of moves, and only its average over time is right
(Heinrich and Silver, 2016). So the values move slowly, every move is tried about as often, and the glance then learns
the average from an album of the decisions.
"""

from collections.abc import Callable

from bigday_agents.any_game.paces import draw_first_weights
from bigday_agents.any_game.self_play import Round, SelfPlay
from bigday_agents.any_game.student import Exploring, Student

MOST_DECISIONS_OF_A_SEAT = 5
"""A seat that made more moves at random would reach no position that matters."""
MOST_SECONDS, OF_THE_COURSE = 20, 0.75
SETTLING = 0.25
"""The share of the time that passes before the album is begun."""
DECISIONS_IN_A_ROUND, SLIPS_A_GAME = 2048, 2
WARMTH, RATE, FIRST_HASTE = 0.05, 0.001, 2
ALBUM_FILLED, TERMS_FOR_MOVES = 0.8, 8
PASSES, GLANCE_RATE = 8, 0.004


def needs_a_mixture(games: SelfPlay) -> bool:
    setup = games.setups[0]
    is_short = games.progress.decisions_a_game <= MOST_DECISIONS_OF_A_SEAT * setup.players
    return setup.has_secrets and setup.players > 1 and is_short and len(games.student.log) > 0


def learn_a_mixture(games: SelfPlay, after_a_round: Callable[[], None]) -> None:
    student, progress, players = games.student, games.progress, games.setups[0].players
    seconds_a_decision = progress.seconds / (progress.games * progress.decisions_a_game)
    decisions = min(OF_THE_COURSE * progress.seconds, MOST_SECONDS) / seconds_a_decision
    kept = decisions * (1 - SETTLING) * (1 - 1 / players)
    slip_share = min(SLIPS_A_GAME * players / progress.decisions_a_game, 1)
    rounds = round(decisions / DECISIONS_IN_A_ROUND) + 2
    draw_first_weights(student, games.rng())  # The weights so far have grown too large to move slowly.
    student.fill_tables()
    for number in range(rounds):
        haste = max(1 - number / (SETTLING * rounds), 0)
        exploring = Exploring(
            temperature=WARMTH * progress.surprise,
            probe_odds=1,
            slip_share=slip_share,
            album_share=_room_in_the_album(student) / kept if not haste else 0,
        )
        count = DECISIONS_IN_A_ROUND / progress.decisions_a_game
        rate = RATE * (1 + FIRST_HASTE * haste)
        games.play(Round(games=count, exploring=exploring, rate=rate, glance_rate=0, trace_decay=0, margin_weight=0))
        after_a_round()
    rng = games.rng()
    for left in range(PASSES, 0, -1):
        student.descend(student.album, 0, GLANCE_RATE * (left / PASSES) ** 3, games.batch_for(student.album), rng)


def _room_in_the_album(student: Student) -> float:
    """In decisions like those of the last round."""
    terms = student.log.decisions["position_terms"].sum() / max(len(student.log), 1) + TERMS_FOR_MOVES
    return ALBUM_FILLED * min(len(student.album.room), len(student.album.terms) / terms)
