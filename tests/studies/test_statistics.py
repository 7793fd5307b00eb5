"""Error rates, by simulation, and formulas against known values."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

from bigday_sim import compare, tournament
from bigday_sim.stats import histograms, intervals
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.ratings import ELO, GROUPS, ratings, shortest_cycle
from bigday_sim.stats.sequential import betting_interval
from bigday_sim.studies.compare import DuelPlan, judge
from support import HEURISTICS


@cache
def short_runs(bots):
    return [tournament(bots, games=960, seed=seed, jobs=1).to_dict() for seed in range(1, 251)]


def coverage(bots, column, truth):
    results = short_runs(tuple(bots))
    ends = np.array([[bot[f"{column}_ci"] for bot in result["bots"]] for result in results])
    return np.mean((ends[..., 0] <= truth) & (truth <= ends[..., 1]))


def test_intervals_cover_a_quarter_for_four_random_bots():
    assert 0.93 < coverage(["random"] * 4, "win_rate", 0.25) < 0.97


@pytest.mark.parametrize("column", ["win_rate", "mean_score"])
def test_intervals_cover_a_very_long_runs_figures_for_the_heuristics(column):
    assert 0.93 < coverage(HEURISTICS, column, tournament(games="1M").bots[column].to_numpy()) < 0.975


@pytest.mark.parametrize("games", [1, 2, 5, 200])
def test_an_interval_stays_inside_0_to_1_and_has_width(games):
    for row in tournament("expert", "random", games=games).to_dict()["bots"]:
        low, high = row["win_rate_ci"]
        assert 0 <= low <= row["win_rate"] <= high <= 1 and low < high


def test_a_mean_is_students_interval_over_deals():
    totals = np.random.default_rng(0).normal(size=30)
    estimate = intervals.mean(intervals.ratio_sums(totals, np.full(30, 4)))
    assert estimate.interval == pytest.approx(stats.ttest_1samp(totals / 4, 0).confidence_interval())


def test_a_rate_of_independent_games_is_wilsons():
    estimate = intervals.rate(intervals.ratio_sums(np.arange(5000) < 50, np.ones(5000)))
    assert estimate.interval == pytest.approx(stats.binomtest(50, 5000).proportion_ci(method="wilson"), rel=1e-3)


def test_spread_and_quantiles_from_a_histogram():
    sample = np.random.default_rng(0).integers(40, size=1001)
    values, counts = np.unique(sample, return_counts=True)
    assert histograms.standard_deviation(values, counts, 1001).value == pytest.approx(sample.std())
    assert histograms.quantile(values, counts, 0.5, 1001).value == np.median(sample)


def stop_early(rng, chance, most_deals):
    """`compare`'s looks, on deals of two independent games."""
    counts, deals, verdict = np.zeros(3), 0, "undecided"
    while verdict == "undecided" and deals < most_deals:
        more = min(max(DuelPlan.first_look, int(deals * DuelPlan.growth)), most_deals) - deals
        counts, deals = counts + rng.multinomial(more, stats.binom.pmf([0, 1, 2], 2, chance)), deals + more
        verdict = judge(Estimate(0, *betting_interval(np.array([0, 0.5, 1]), counts), deals), 0.01)
    return verdict


def test_stopping_early_finds_a_52_percent_edge_within_30000_games():
    rng = np.random.default_rng(0)
    assert np.mean([stop_early(rng, 0.52, 15_000) == "first" for _ in range(100)]) >= 0.9


def test_compare_seldom_names_a_winner_between_equal_bots():
    verdicts = [compare("random", "random", seed=seed, games="20k", jobs=1).verdict for seed in range(60)]
    assert np.mean([verdict in ("first", "second") for verdict in verdicts]) <= 0.05


def test_ratings_recover_known_strengths():
    rng, strengths = np.random.default_rng(0), np.array([0.8, 0.0, -0.3, -0.5])
    orders = np.argsort(-(strengths + rng.gumbel(size=(20_000, 4))), axis=1)
    groups, chosen, keys = np.arange(20_000) % GROUPS, np.zeros((GROUPS, 4)), []
    for place in range(3):
        np.add.at(chosen, (groups, orders[:, place]), 1)
        keys.append(groups << 32 | (1 << orders[:, place:]).sum(axis=1))
    values, reaches = ratings(chosen, np.stack(np.unique(keys, return_counts=True)))
    assert (np.abs(values - ELO * strengths) < 1.5 * reaches).all() and (reaches < 5).all()


def test_a_cycle_is_found_only_where_there_is_one():
    assert shortest_cycle(np.triu(np.ones((4, 4), bool), 1)) == []
    assert shortest_cycle(np.roll(np.eye(3, dtype=bool), 1, axis=1)) == [0, 1, 2]
