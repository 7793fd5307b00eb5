"""Learns the weights that `adept` ships with, from nothing, for the default rules at 2 to 5 players."""

import argparse

from bigday_agents.big_day.adept.bot import FEATURES, SHIPPED
from bigday_agents.learning.training import Training
from bigday_agents.learning.weights import Weights, encode
from bigday_sim import load_rules
from bigday_sim.present.progress import progress_bar

GAMES, FOR_EACH_STYLE, SEED = 1_000_000, 0.1, 1


def learned(players: int, games: int, jobs: int) -> Weights:
    setup, for_style = load_rules().for_players(players), max(round(FOR_EACH_STYLE * games), 1)
    with progress_bar(f"{players} players", games + len(setup.game.probes.areas) * for_style, True) as advance:
        weights = Training(FEATURES, [setup], games, SEED, jobs, advance).self_play(None)
        for style in setup.game.probes.areas:
            weights = Training(FEATURES, [setup], for_style, SEED, jobs, advance).with_style(weights, style)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES, help="of self-play, at each number of players")
    games = parser.parse_args().games
    SHIPPED.write_bytes(encode(FEATURES, {players: learned(players, games, 2) for players in range(2, 6)}))
