"""What every user's deck can say, whatever columns its game declares."""

import pytest
from bouquet import bouquet

from bigday_sim import InputError, load_rules
from bigday_sim.compiler.layout import raw_bytes
from support import write


@pytest.mark.filterwarnings("error")
def test_a_card_may_be_marked_as_basic_without_changing_play():
    marked = load_rules(game=bouquet, cards=write("marked.csv", "name,points,Basic\nRose,3,Yes\nLily,3,\nFern,1,no"))
    plain = load_rules(game=bouquet, cards=write("plain.csv", "name,points\nRose,3\nLily,3\nFern,1"))
    assert [card.basic for card in marked.model.cards] == [True, False, False]
    assert (raw_bytes(marked.for_players(2).packed) == raw_bytes(plain.for_players(2).packed)).all()
    assert marked.model.first_alike() == [0, 0, 2]
    assert marked.changed({"cards.Rose.basic": False}).stored_values() == plain.stored_values()


def test_a_mark_that_is_not_a_yes_or_a_no_is_refused():
    with pytest.raises(InputError, match=r"row 2: cards.Rose.basic"):
        load_rules(game=bouquet, cards=write("deck.csv", "name,basic\nRose,often"))
