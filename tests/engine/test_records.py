from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bigday_sim
from bigday_sim import InputError
from support import DATA, position, write

GAME = (DATA / "vectors" / "default-3-players.txt").read_text()
OPENING = "players 2\ncard Cake\nroll G3 G5 P1 P6 B2 B4\n"


@pytest.mark.parametrize(
    "content",
    [
        GAME.encode("utf-8-sig"),
        GAME.replace("\n", "\r\n").encode("utf-16"),
        GAME.replace("\n", "  # café\n").encode("cp1252"),
        GAME.upper().replace("BIG-DAY", "Big_Day").encode(),
        GAME.replace(" ", " \t ").replace("\n", "\r\r").encode(),
    ],
)
def test_a_record_as_people_save_it_reads_as_the_clean_one(content):
    Path("saved.txt").write_bytes(content)
    assert bigday_sim.replay("saved.txt").position.to_dict() == position(GAME).to_dict()


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (OPENING + "\n# note\nP6 chaple", 6, "did you mean 'chapel'? Legal moves: P6 chapel"),
        (OPENING + "P6 cake", 4, "has $0, and cannot pay $6"),
        (OPENING + "G5 money please", 4, "nothing may follow"),
        ("players 2\ncard Caek", 2, "did you mean 'Cake'"),
        ("players 9\ncard Cake", 1, "2 to 5 players"),
        ("card Cake", 1, "`players 3` must come before"),
        ("players 2\nrules gone.toml\n", 2, "gone.toml: there is no such file"),
        ("format 2\nplayers 2\n", 1, "upgrade"),
        ("game evil.py:game\nplayers 2", 1, "There is no game"),
    ],
)
def test_a_bad_line_is_refused_with_its_number_and_the_other_records_are_still_read(cli, text, line, message):
    write("evil.py", "open('ran', 'w')")
    bad, good = cli("replay", write("bad.txt", text), write("good.txt", GAME), "--json", code=2).json
    assert bad["line"] == line and message in bad["error"]
    assert good["over"] and not Path("ran").exists()


def test_a_record_may_stop_at_any_line():
    assert position(OPENING + "G5 money").to_dict() | {"players": None} == {
        "over": False,
        "rounds": 1,
        "winners": [],
        "players": None,
    }


def test_replay_draws_the_sheets_move_by_move(cli):
    shown = cli("replay", write("game.txt", OPENING + "G5 money")).out
    assert shown.index("Seat 0: G5 money") < shown.index("$5 of $5") and "reconstruction" in shown


@pytest.mark.parametrize("game", ["big-day", "ship-captain-crew", "dice-duel"])
@settings(max_examples=80)
@given(data=st.data())
def test_a_mangled_record_is_read_or_refused_at_a_line(game, data):
    lines = bigday_sim.replay(id=1, bots=["random"], game=game).to_text().splitlines()[:30]
    words = st.sampled_from(" ".join(lines).split()) | st.text(max_size=5) | st.sampled_from(["9" * 5000, "set", "²"])
    place = data.draw(st.integers(0, len(lines) - 1))
    kept = lines[place].split()[: data.draw(st.integers(0, 9))]
    lines[place] = " ".join(kept + data.draw(st.lists(words, max_size=4)))
    Path("mangled.txt").write_text("\n".join(lines), encoding="utf-8")
    try:
        assert bigday_sim.replay("mangled.txt").position.players >= 2
    except InputError as error:
        assert str(error).startswith(("mangled.txt, line", "mangled.txt is not a text file"))
