"""Environments for reinforcement learning. They need the `rl` extra."""

try:
    import gymnasium

    from bigday_sim.rl.gymnasium_env import GymnasiumEnv
    from bigday_sim.rl.pettingzoo_env import PettingZooEnv
except ModuleNotFoundError as error:
    raise ImportError(f'{error}; in a clone of the project, run `pip install ".[rl]"`.') from None

__all__ = ["GymnasiumEnv", "PettingZooEnv"]

gymnasium.register("bigday_sim/BigDay-v0", "bigday_sim.rl:GymnasiumEnv")
