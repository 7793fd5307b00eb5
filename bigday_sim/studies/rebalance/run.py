"""Running `rebalance`."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.loading.registry import BotLike
from bigday_sim.studies.common.arguments import Count, PlayerCounts
from bigday_sim.studies.common.study import Bots, Options, Study
from bigday_sim.studies.rebalance.deck import mend_deck
from bigday_sim.studies.rebalance.to_aims import meet_aims
from bigday_sim.studies.verdict.arguments import Arguments, CardSource


def rebalance(
    *bots: Bots,
    add: CardSource | Iterable[CardSource] = (),
    lock: str | Iterable[str] = (),
    thresholds: Mapping[str, float] | None = None,
    vary: Mapping[str, str | Iterable[Any]] | None = None,
    aims: Mapping[str, Any] | Iterable[str] | str = (),
    trials: int | None = None,
    games: Count | None = None,
    players: PlayerCounts | None = None,
    check: BotLike | bool = True,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """Mend all that `balance` would flag, with the cards in `add` in the deck, at every number of `players`.

    `lock` names cards or keys that must not change. With `vary` and `aims`, it instead finds the smallest change to
    those values that meets those aims, in `trials` of `games` each. `check` names the strong bot. With `out`, the new
    rules are written there as `rebalanced.toml`, or under the next free name if that has been edited.
    """
    given = Arguments(bots, games, players, add, check=check, thresholds=thresholds)
    locks = [lock] if isinstance(lock, str) else list(lock)
    if vary or aims:
        for flag, is_given in {"--add": given.sources, "--lock": locks, "--threshold": thresholds}.items():
            if is_given:
                raise InputError(f"{flag} is for mending a whole deck; leave it out, or leave out --vary and --aim.")
        return meet_aims(Study("rebalance", options), given, vary or {}, aims, trials, out)
    if trials is not None:
        raise InputError("--trials is for a search with --vary and --aim; leave it out.")
    if not check:
        raise InputError("A deck cannot be called sound without strong play; leave out --no-check.")
    return mend_deck(given, locks, out, options)
