import numpy as np
import pytest

from bigday_sim import Batch, InputError


def play_first_moves(batch):
    while not batch.done.all():
        batch.step(batch.legal.argmax(axis=1))
    return batch.scores


def test_a_game_does_not_depend_on_the_size_of_its_batch():
    many = play_first_moves(Batch(1000, seed=4))
    assert (play_first_moves(Batch(37, seed=4)) == many[:37]).all()
    assert (play_first_moves(Batch(37, seed=5)) != many[:37]).any()


def test_reset_goes_on_to_the_next_deals_or_back_to_a_seed():
    both, batch = play_first_moves(Batch(100, seed=4)), Batch(50, seed=4)
    batch.reset()
    assert (play_first_moves(batch) == both[50:]).all()
    batch.reset(4)
    assert (play_first_moves(batch) == both[:50]).all()


def test_counts_masks_and_views_agree():
    batch = Batch(100, 3)
    for _ in range(30):
        legal = batch.legal
        assert (legal.sum(axis=1) == batch.legal_counts).all()
        assert [move.id for move in batch.view(99).moves] == np.flatnonzero(legal[99]).tolist()
        moves = batch.nth_legal(batch.legal_counts - 1)
        assert (moves == 95 - legal[:, ::-1].argmax(axis=1))[batch.moving].all()
        batch.step(moves)


@pytest.mark.parametrize("wrong", [-1, 10, 96, 32767, 65536 + 6, 2**40 + 6, -(2**62)])
def test_an_illegal_move_is_an_error_and_changes_no_game(wrong):
    batch = Batch(100)
    before, moves = batch.observe().features, batch.legal.argmax(axis=1)
    moves[77] = wrong
    with pytest.raises(InputError, match=f"Move {wrong} is illegal in game 77"):
        batch.step(moves)
    assert (batch.observe().features == before).all()


@pytest.mark.parametrize("moves", [[6] * 3, [6.0] * 4, [[6] * 4], None, "6666", [True] * 4, [[1], [2, 3]]])
def test_moves_of_the_wrong_shape_or_type_are_an_error(moves):
    with pytest.raises(InputError, match="4 integers"):
        Batch(4).step(moves)


def test_other_bad_arguments_are_errors():
    for call in (
        lambda: Batch(0),
        lambda: Batch(10**7),
        lambda: Batch(4, 6),
        lambda: Batch(4, 4.0),
        lambda: Batch(4, seed=-1),
        lambda: Batch(4).view(4),
        lambda: Batch(4).nth_legal([0, 0, 0, 99]),
    ):
        with pytest.raises(InputError):
            call()


def test_writing_to_an_observation_changes_no_game():
    batch = Batch(40)
    batch.observe().money[:] = 99
    batch.legal[:] = True
    assert batch.view(0).me.money == 0 and not batch.legal.all()
    with pytest.raises(ValueError, match="read-only"):
        batch.done[0] = True


@pytest.mark.parametrize("game", ["big-day", "dice-duel", "ship-captain-crew"])
def test_the_mask_is_that_of_the_positions_until_every_game_is_done(game):
    batch, rng = Batch(41, game=game), np.random.default_rng(0)
    while not batch.done.all():
        assert np.array_equal(batch.legal, batch.observe().legal)
        batch.step(batch.nth_legal(rng.integers(np.maximum(batch.legal_counts, 1))))
    assert not batch.legal.any()
