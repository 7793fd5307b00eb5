import numpy as np
import pytest

from bigday_sim.compiler.layout import Struct, Words, allocate, array
from bigday_sim.compiler.native import native
from bigday_sim.core.luck import fresh_seed, scale, threefry

# Random123's known-answer values for Threefry-2x32-20: key, counter, result.
KNOWN = [
    ((0, 0), (0, 0), (0x6B200159, 0x99BA4EFE)),
    ((0xFFFFFFFF,) * 2, (0xFFFFFFFF,) * 2, (0x1CB996FC, 0xBB002BE7)),
    ((0x13198A2E, 0x03707344), (0x243F6A88, 0x85A308D3), (0xC4923A9C, 0x483DF7A0)),
]


class Block(Struct):
    words: list[Words] = array(4)


def encipher(block: Block):
    words = block.words
    words[0], words[1] = threefry(words[0], words[1], words[2], words[3])


@pytest.mark.parametrize(("key", "counter", "result"), KNOWN)
def test_threefry_gives_its_published_values_in_python_and_on_lanes(key, counter, result):
    assert threefry(*key, *counter) == result
    block = allocate(Block)
    block["words"][0].T[:] = *key, *counter
    native(encipher)(block)
    assert (result == block["words"][0, :2].T).all()


@pytest.mark.parametrize("count", [1, 6, 257, 32767, 65535])
def test_scaling_a_word_does_not_overflow(count):
    words = np.random.default_rng(0).integers(2**32, size=10_000, dtype=np.uint32)
    assert (scale(words, count) == words.astype(np.uint64) * count >> 32).all()


def test_fresh_seeds_differ():
    assert len({fresh_seed(seed, number) for seed in range(50) for number in range(50)} | set(range(50))) == 2550
