"""A traced function gives what NumPy gives, whatever the processor."""

import operator

import numpy as np
import pytest

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import where
from bigday_sim.compiler.layout import Ints, Short, Struct, allocate, array
from bigday_sim.compiler.native import native
from bigday_sim.compiler.pointers import call
from bigday_sim.compiler.tracing import Traced, compile_traced, copy_of

OPERATIONS = {
    "arithmetic that wraps": lambda a, b: a * b - a + 30_000,
    "dividing by a constant": lambda a, b: a // 7 + b // 4,
    "dividing by lanes": lambda a, b: a // np.maximum(b, 1),
    "shifts": lambda a, b: (a >> 3) + (b << 2),
    "conditions": lambda a, b: where((a < b) & (a != 0) | (b >= 9), abs(a), np.clip(b, -5, 5)),
    "counting conditions": lambda a, b: 0 + (a > 0) + (b <= a) + operator.eq(a & 1, 1),
}


class Numbers(Struct):
    place: int
    code: int
    table: list[Short] = array(32)
    rows: list[Ints] = array(3)
    answer: Ints


def run_code(numbers: Numbers) -> None:
    call(numbers.code, numbers)


def answer_of(function, given, seed=0):
    numbers, rng = allocate(Numbers), np.random.default_rng(seed)
    numbers["rows"] = rng.integers(-32_767, 32_768, (3, WIDTH)) >> rng.integers(0, 14, (3, WIDTH))
    numbers["table"], numbers["place"] = rng.integers(-99, 99, 32), 1
    (numbers["code"],) = compile_traced([Traced(function, given)])
    native(run_code)(numbers)
    return numbers[0]


def combine(name: str, numbers: Numbers) -> None:
    numbers.answer = OPERATIONS[name](numbers.rows[0], numbers.rows[numbers.place + 1])


@pytest.mark.parametrize("name", OPERATIONS)
def test_operations_mean_what_they_do_in_numpy(name):
    for seed in range(20):
        numbers = answer_of(combine, name, seed)
        assert (numbers["answer"] == OPERATIONS[name](numbers["rows"][0], numbers["rows"][2])).all()


def test_each_lane_looks_up_its_own_entry_and_the_last_if_it_is_outside():
    def look_up(_: None, numbers: Numbers) -> None:
        numbers.answer = numbers.table[numbers.rows[0] & 63]

    numbers = answer_of(look_up, None)
    assert (numbers["answer"] == numbers["table"][np.minimum(numbers["rows"][0] & 63, 31)]).all()


def test_a_copy_can_be_changed_and_the_original_stays():
    def change_a_copy(_: None, numbers: Numbers) -> None:
        copy = copy_of(numbers)
        copy.rows[0] += 5
        numbers.answer = copy.rows[0] - numbers.rows[0]

    assert (answer_of(change_a_copy, None)["answer"] == 5).all()


def test_the_same_function_is_compiled_once():
    first, again, other = compile_traced([Traced(combine, "shifts")] * 2 + [Traced(combine, "conditions")])
    assert first == again == compile_traced([Traced(combine, "shifts")])[0] != other


def test_branching_on_a_number_is_refused():
    def branch(_: None, numbers: Numbers) -> None:
        numbers.answer = 1 if numbers.place else 2

    with pytest.raises(TypeError, match="use where"):
        compile_traced([Traced(branch, None)])
