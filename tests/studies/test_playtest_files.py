"""Files of playtest scores: each is read rightly, or refused with the hint that makes it so."""

import csv
import os
import pickle
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import support
from bigday_sim import InputError
from bigday_sim.studies.analyse.scores.hints import Ambiguity, Hints, from_pairs
from bigday_sim.studies.analyse.scores.read import Subject, read_pasted_scores, read_scores

DATA = support.DATA / "playtests"
BIG_DAY = Subject("The Big Day", ("chapel", "services", "money_rows"))
with (DATA / "control.csv").open() as control:
    GAMES = [[int(cell) for cell in row[1:]] for row in list(csv.reader(control))[1:]]
PEOPLE = ("Ana", "Bo", "Cy")


def read(text, **read_as):
    return read_pasted_scores(text, "scores.csv", BIG_DAY, Hints.of(read_as))


def scores(reading):
    return [game.scores for game in reading.games]


def wide(header, row, games=GAMES):
    """A row for each game. `row` is an f-string of its number `n`, its date, and its scores `a`, `b` and `c`."""
    lines = [row(n, f"2025-03-{n:02}", *game) for n, game in enumerate(games, 1)]
    return "\n".join([header, *lines]) + "\n"


def long(header, row, games=GAMES):
    """A row for each player. `row` takes the game's number, the seat, the name and the score."""
    lines = [row(n, seat + 1, PEOPLE[seat], game[seat]) for n, game in enumerate(games, 1) for seat in range(3)]
    return "\n".join([header, *lines]) + "\n"


def place(n, seat):
    return 1 + sum(other > GAMES[n - 1][seat - 1] for other in GAMES[n - 1])


def joined(values):
    return ",".join(map(str, values))


def turned(header, labels):
    return "\n".join(
        [header, *(f"{label},{joined(row)}" for label, row in zip(labels, np.transpose(GAMES), strict=True))]
    )


def noise(n):
    return n * n * 7 % 11


NUMBERED = wide("Game,P1,P2,P3", lambda n, d, a, b, c: f"{n},{a},{b},{c}")
BARE = wide("P1,P2,P3", lambda n, d, a, b, c: f"{a},{b},{c}")
NAMED = wide("Date,Ana,Bo,Cy", lambda n, d, a, b, c: f"{d},{a},{b},{c}")
BY_PLAYER = long("Game,Player,Score", lambda n, s, p, x: f"{n},{p},{x}")
SORTED = [sorted(game, reverse=True) for game in GAMES]


@pytest.mark.parametrize(
    ("name", "sizes", "mean", "has_seats", "notice"),
    [
        ("control.csv", {3: 24}, 64.0, True, ""),
        ("finishing-places.csv", {3: 24}, 64.0, False, "finishing places"),
        ("pasted-position.tsv", {4: 20}, 52.8, False, "finishing places"),
        ("plays-several-titles.csv", {3: 12}, 65.4, True, "8 rows with the title Harbour Traders"),
        ("long-two-a-night.csv", {2: 16}, 66.5, False, ""),
        ("unscored-as-zero.csv", {3: 18}, 64.2, True, "Left out 6 games"),
        ("with-stats-rows.csv", {3: 8}, 65.0, True, "row 12"),
        ("pasted-sum.tsv", {4: 20}, 52.8, True, "row 22"),
        ("points-then-total.csv", {3: 24}, 64.0, False, ""),
        ("pasted-mins.tsv", {3: 20}, 61.4, False, ""),
        ("pasted-names.tsv", {4: 20}, 52.8, False, ""),
        ("pasted-total.tsv", {4: 20}, 52.8, False, ""),
        ("pasted-total-date.tsv", {4: 20}, 52.8, False, ""),
    ],
)
def test_files_as_designers_keep_them(name, sizes, mean, has_seats, notice):
    reading = read_scores(DATA / name, BIG_DAY, Hints())
    assert reading.sizes == sizes and np.mean(scores(reading)) == pytest.approx(mean, abs=0.05)
    assert {game.in_seat_order for game in reading.games} == {has_seats}
    assert notice in " ".join(reading.notices) and bool(notice) == bool(reading.notices)
    assert read((DATA / name).read_text()) == reading


@pytest.mark.parametrize(
    "name", ["plays-start-position.csv", "two-sheets.xlsx", "row-id-first.csv", "player-score-columns.csv"]
)
def test_other_forms_of_the_control_give_its_games(name):
    reading = read_scores(DATA / name, BIG_DAY, Hints())
    assert scores(reading) == GAMES and all(game.in_seat_order for game in reading.games)


def test_a_reading_names_its_columns_games_and_players():
    reading = read("Game,Seat,Pts,Rounds\n1,1,5,8\n1,2,6,8\n2,1,7,9\n2,2,3,9\n3,,4,9\n3,,9,9\n3,,2,9")
    assert reading.sentence == (
        "Read 2 games of 2 players and 1 game of 3 players: scores from column Pts; seats from Seat, in 2 games; "
        "rounds from Rounds."
    )


WITH_SEATS = {
    "ordinals that are seats": wide("1st,2nd,3rd", lambda n, d, a, b, c: f"{a},{b},{c}"),
    "spelled out": wide("Player One,Player Two,Player Three", lambda n, d, a, b, c: f"{a} pts,{b} pts,{c} pts"),
    "bare numbers": wide("Game,1,2,3", lambda n, d, a, b, c: f"{n},{a},{b},{c}"),
    "names beside scores": wide(
        "Player 1,Score 1,Player 2,Score 2,Player 3,Score 3",
        lambda n, d, a, b, c: f"{PEOPLE[n % 3]},{a},{PEOPLE[n % 3 - 1]},{b},{PEOPLE[n % 3 - 2]},{c}",
    ),
    "a seat for each person": wide(
        "Bo score,Bo seat,Ana score,Ana seat,Cy score,Cy seat", lambda n, d, a, b, c: f"{b},2,{a},1,{c},3"
    ),
    "a seat beside each name": wide("Bo,Bo seat,Ana,Ana seat,Cy,Cy seat", lambda n, d, a, b, c: f"{b},2,{a},1,{c},3"),
    "two rows of headings": wide(
        "Bo,,Ana,,Cy,\nScore,Seat,Score,Seat,Score,Seat", lambda n, d, a, b, c: f"{b},2,{a},1,{c},3"
    ),
    "parts for each seat": wide(
        "P1 base,P1 bonus,P1 total,P2 base,P2 bonus,P2 total,P3 base,P3 bonus,P3 total",
        lambda n, d, *game: joined(f"{x - noise(n)},{noise(n)},{x}" for x in game),
    ),
    "other figures": wide(
        "No.,P1,P2,P3,Winning score,Fun,Players", lambda n, d, a, b, c: f"{n},{a},{b},{c},{max(a, b, c)},4,3"
    ),
    "a start player": wide("Start player,Player 2,Player 3", lambda n, d, a, b, c: f"{a},{b},{c}"),
    "an unfinished game": wide("P1,P2,P3,Incomplete", lambda n, d, a, b, c: f"{a},{b},{c},0") + "35,40,38,1",
    "an index": wide(",P1,P2,P3", lambda n, d, a, b, c: f"{n - 1},{a},{b},{c}"),
    "an unlabelled mean": BARE + joined(np.mean(GAMES, axis=0).round(2)),
    "a mean in another language": NUMBERED + "Schnitt," + joined(np.mean(GAMES, axis=0).round()),
    "a block of summaries": NUMBERED + "\nWin %,44%,40%,17%\nStd dev,11.2,12.9,13.0\nOurs,1,2,3\n",
    "a total with separators": BARE + ",".join(f'"{total:,}"' for total in np.sum(GAMES, axis=0)),
    "a total on top": BARE.replace("\n", f"\n{joined(np.sum(GAMES, axis=0))}\n", 1),
    "subtotals": "\n".join(
        [
            "P1,P2,P3",
            *map(joined, [*GAMES[:9], np.sum(GAMES[:9], 0), *GAMES[9:], np.sum(GAMES[9:], 0), np.sum(GAMES, 0)]),
        ]
    ),
    "a table at the side": NUMBERED.replace("P3\n", "P3,,Seat,Wins\n").replace("76,64\n", "76,64,,First,11\n"),
    "titles, notes and the header again": "Playtests,spring\n\n"
    + NUMBERED.replace("\n9,", "\nMarch\nGame,P1,P2,P3\n9,"),
    "games to come": NUMBERED + "25,,,\n26,,,\n",
    "a column for each game": turned("Seat," + joined(f"Game {n}" for n in range(1, 25)), "123"),
    "a position that is a seat": long("Game,Position,Score", lambda n, s, p, x: f"{n},{s},{x}"),
    "a seat and a position": long("Game,Position,Seat,Score", lambda n, s, p, x: f"{n},{place(n, s)},{s},{x}"),
    "seats that tell games apart": long("Date,Seat,Score", lambda n, s, p, x: f"{1 + n // 5} May,{s},{x}"),
    "camel case": long("rowId,playId,startPosition,finalScore", lambda n, s, p, x: f"{3 * n + s},{n},{s},{x}"),
    "a form's times": long("Timestamp,Game,Seat,Score", lambda n, s, p, x: f"2025-03-{n:02} 20:0{s // 2},{n},{s},{x}"),
}
WITHOUT_SEATS = {
    "a sum by another name": wide("Ana,Bo,Cy,Alle", lambda n, d, a, b, c: f"{a},{b},{c},{a + b + c}"),
    "the best and the margin": wide(
        "Ana,Bo,Cy,Max,Lead", lambda n, d, *game: joined([*game, max(game), max(game) - sorted(game)[1]])
    ),
    "a player called Max": wide("Date,Max,Bo,Cy", lambda n, d, a, b, c: f"{d},{a},{b},{c}"),
    "a count by another name": wide("Try,Ana,Bo,Cy", lambda n, d, a, b, c: f"{n + 50},{a},{b},{c}"),
    "the winner's score": wide("Date,Ana,Bo,Cy,Score", lambda n, d, a, b, c: f"{d},{a},{b},{c},{max(a, b, c)}"),
    "everyone's score": wide("Ana's score,Bo's score,Cy's score,Total", lambda n, d, *game: joined([*game, sum(game)])),
    "repeated headings": wide("Name,Score,Name,Score,Name,Score", lambda n, d, a, b, c: f"Ana,{a},Bo,{b},Cy,{c}"),
    "the owner first": wide(
        "Player 1,Score 1,Player 2,Score 2,Player 3,Score 3", lambda n, d, a, b, c: f"Ana,{a},Bo,{b},Cy,{c}"
    ),
    "who began": wide("P1,P2,P3,First player", lambda n, d, a, b, c: f"{a},{b},{c},P{1 + n % 3}"),
    "no start positions": wide(
        "p1 score,p1 startposition,p2 score,p2 startposition,p3 score,p3 startposition",
        lambda n, d, a, b, c: f"{a},,{b},,{c},",
    ),
    "a later header with more people": NAMED.replace("\n2025-03-09", "\nDate,Ana,Bo,Cy,Di\n2025-03-09"),
    "people down the side": turned("Player," + joined(range(1, 25)), PEOPLE),
    "dates along the top": turned("," + joined(f"2025-03-{n:02}" for n in range(1, 25)), PEOPLE),
    "tied places": long("Game,Name,Pos,VP", lambda n, s, p, x: f"{n},{p},{place(n, s)},{x}"),
    "a penalty": long("Game,Name,Points,Penalty,Final", lambda n, s, p, x: f"{n},{p},{x + noise(n)},{noise(n)},{x}"),
    "the total first": long(
        "Game,Name,Score,Points,Extra", lambda n, s, p, x: f"{n},{p},{x},{x - noise(n)},{noise(n)}"
    ),
    "rounds and a total": long("Game,Player,Round 1,Round 2,Total", lambda n, s, p, x: f"{n},{p},{n},{x - n},{x}"),
    "the game's own parts": long("Date,Chapel,Money,Total", lambda n, s, p, x: f"{n} May,{x // 2},{x - x // 2},{x}"),
    "a total for each game": long(
        "Game,Player,Score", lambda n, s, p, x: f"{n},{p},{x}" + (f"\n,Total,{sum(GAMES[n - 1])}" if s == 3 else "")
    ),
    "empty rows between games": long("Player,Score", lambda n, s, p, x: f"{p}{n},{x}" + ("\n" if s == 3 else "")),
    "other titles": long(
        "Date,Game,Player,Score", lambda n, s, p, x: f"{n} May,Big Day,{p},{x}\n{n} May,Azul,{p},{x + 9}"
    ),
    "a title on its first row": long(
        "Date,Game,Name,Score", lambda n, s, p, x: f"{n} May,Big Day,{p},{x}" if s == 1 else f",,{p},{x}"
    ),
    "German headings": long("Partie;Spieler;Punkte", lambda n, s, p, x: f"{n};{p};{x},0"),
    "names with no known heading": long("Game,Gamer,Score", lambda n, s, p, x: f"{n},{p},{x}"),
    "a winner called Max": wide("Winner,Max,Bo,Cy", lambda n, d, a, b, c: f"{'Max' if n == 3 else 'Bo'},{a},{b},{c}"),
    "Max comes first": long("Player,Game,Score", lambda n, s, p, x: f"{p},{n},{x}").replace("Ana", "Max"),
    "a remark among the games": wide("Ana,Bo,Cy", lambda n, d, a, b, c: f"{a},{b},{c}") + "new rules from here",
    "a name typed in two ways": long("Date,Name,Score", lambda n, s, p, x: f"{1 + n // 3} May,{p},{x}").replace(
        "Bo", "\uff22o.", 1
    ),
    "names that are also words": wide("Date,Cy Low,New player,N", lambda n, d, a, b, c: f"{d},{a},{b},{c}"),
    "lettered players": wide("Session,Player A,Player B,Player C", lambda n, d, a, b, c: f"{n // 3},{a},{b},{c}"),
    "lettered players and their total": wide(
        "Date,Player A,Player B,Player C,Total", lambda n, d, *game: joined([f"{1 + n // 4} May", *game, sum(game)])
    ),
    "numbers for people": long("Play ID,Player ID,Chapel,Fun,Score", lambda n, s, p, x: f"{n},{s},9,{noise(n)},{x}"),
    "a name and two guests": wide("Ana,Player 2,Player 3", lambda n, d, a, b, c: f"{a},{b},{c}"),
    "points and a total for each": wide(
        "Ana,,Bo,,Cy,\nPoints,Total,Points,Total,Points,Total", lambda n, d, *game: joined(f"{x - 5},{x}" for x in game)
    ),
    "numbered players": long("Game,#,Player,Result,Score", lambda n, s, p, x: f"{n},{s},{p},{place(n, s)},{x}"),
    "two names each": long("Game,First name,Last name,Score", lambda n, s, p, x: f"{n},{p},Smith,{x}"),
    "two tables a night": long(
        "Date,Group,Player,Score", lambda n, s, p, x: f"{1 + n // 2} May,{n % 2},{p}{n % 2},{x}"
    ),
    "a player called Max, by rows": BY_PLAYER.replace("Ana", "Max"),
}


@pytest.mark.parametrize("layout", [*WITH_SEATS, *WITHOUT_SEATS])
def test_a_clear_layout_is_read(layout):
    reading = read((WITH_SEATS | WITHOUT_SEATS)[layout])
    assert scores(reading) == GAMES
    assert {game.in_seat_order for game in reading.games} == {layout in WITH_SEATS}


@pytest.mark.parametrize("header", ["Winner,2nd,3rd", "Winner,Runner-up,Last", "1st place,2nd place,3rd place"])
def test_places_are_not_seats(header):
    reading = read(wide(header, lambda n, d, a, b, c: f"{a},{b},{c}", SORTED))
    assert scores(reading) == SORTED and not any(game.in_seat_order for game in reading.games)


DOUBTS = {
    "scores=Ana,Bo,Cy": wide("Ana,Bo,Cy,Spass", lambda n, d, a, b, c: f"{a},{b},{c},{noise(n)}"),
    "scores=Al,Bo,Cy": wide("Al,Bo,Cy,Temps", lambda n, d, a, b, c: f"{a},{b},{c},{40 + 5 * noise(n)}"),
    "scores=Al,Bo,Di": wide("Al,Bo,Di,Min", lambda n, d, a, b, c: f"{a},{b},{c},{55 + noise(n)}"),
    "scores=P1,P2,C": wide("P1,P2,", lambda n, d, a, b, c: f"{a},{b},{c}"),
    "scores=Score": long("Game,Player,Score,Total", lambda n, s, p, x: f"{n},{p},{x},{sum(GAMES[n - 1])}"),
    "scores=Alles": long("Game,Player,Points,Extra,Alles", lambda n, s, p, x: f"{n},{p},{x - noise(n)},{noise(n)},{x}"),
    "scores=Points,Bonus": long("Game,Player,Points,Bonus", lambda n, s, p, x: f"{n},{p},{x - noise(n)},{noise(n)}"),
    "seats=Seat": long("Game,Seat,Turn order,Score", lambda n, s, p, x: f"{n},{s},{4 - s},{x}"),
    "games=rows": wide("Round,Ana,Bo,Cy", lambda n, d, a, b, c: f"{n},{a},{b},{c}"),
    "games=Date,Round": long(
        "Date,Round,Player,Score", lambda n, s, p, x: f"{1 + (n - 1) // 4} May,{1 + (n - 1) % 4},{p},{x}"
    ),
    "games=Game,Lot": long("Game,Lot,Player,Score", lambda n, s, p, x: f"{n // 2},{'AB'[n % 2]},{p},{x}"),
    "title=Wedding": long(
        "Date,Title,Player,Score", lambda n, s, p, x: f"{n} May,Wedding,{p},{x}\n{n} May,Azul,{p},{x + 9}"
    ),
    "title=The Big Day": wide("Game,P1,P2,P3", lambda n, d, a, b, c: f"The Big Day,{a},{b},{c}\nBig Day Duel,{b},{a},"),
    "zeros=absent": wide("Ana,Bo,Cy,Di", lambda n, d, a, b, c: f"{a},{b},{c},0" if n % 2 else f"{a},{b},0,{c}"),
    "skip=26": BARE + joined(np.mean(GAMES, axis=0).round()),
    "skip=26,27": BARE + joined(np.max(GAMES, axis=0)) + "\n" + joined(np.min(GAMES, axis=0)),
    "skip=27": BARE + "\n60.4,61.2,58.0",
    "skip=28": NUMBERED + "\n\nTarget,60,60,60",
    "skip=2": BARE.replace("\n", "\n610,55,48\n", 1),
    "skip=1": "50,60,70\n" + BARE,
    "skip=75": BY_PLAYER + "\n25,Ana,50",
    "games=totals": wide(
        "Part,Ana,Bo,Cy", lambda n, d, a, b, c: f"Chapel,9,9,9\nMoney,{a - 9},{b - 9},{c - 9}\nTotal,{a},{b},{c}"
    ),
    "skip=75,76,77": long("Date,Player,Score", lambda n, s, p, x: f"{n} May,{p},{x}") + "\n,Ana,62.4\n,Bo,66.1\n,Cy,61",
    "skip=74": BY_PLAYER + ",,64",
    "skip=74,75,76": BY_PLAYER + "25,Ana,50\n25,Bo,60\n25,Ana,55",
}


@pytest.mark.parametrize("hint", DOUBTS)
def test_what_could_mean_two_things_is_refused_with_the_hint_that_settles_it(hint):
    with pytest.raises(Ambiguity) as refusal:
        read(DOUBTS[hint])
    assert hint in shlex.split(str(refusal.value).replace("'", ""))
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)
    key, value = hint.split("=")
    assert scores(read(DOUBTS[hint], **{key: value})) == GAMES


@pytest.mark.parametrize(
    "text",
    [
        wide("P1,P2,P3", lambda n, d, a, b, c: f"{a},{b},{c}", SORTED),
        wide("P1,P2,P3", lambda n, d, a, b, c: f"{c},{b},{a}", SORTED),
        wide("1st,2nd,3rd", lambda n, d, a, b, c: f"{a},{b},{c}" if n % 2 else f"{a},{c},{b}", SORTED),
        long("Game,Seat,Score", lambda n, s, p, x: f"{n},{s},{x}", SORTED),
    ],
)
def test_seats_that_follow_the_scores_are_believed_only_if_the_user_says_so(text):
    with pytest.raises(Ambiguity, match="24 of 24 games, so these may be finishing places and not seats") as refusal:
        read(text)
    readings = [read(text, **{choice.key: choice.value}) for choice in refusal.value.choices]
    assert [{game.in_seat_order for game in reading.games} for reading in readings] == [{False}, {True}]


def test_a_doubted_row_or_zero_can_be_kept():
    assert scores(read(DOUBTS["skip=2"], keep=2))[0] == [610, 55, 48]
    assert scores(read(BARE + "0,50,60\n0,0,0", zeros="scores"))[-2:] == [[0, 50, 60], [0, 0, 0]]
    assert scores(read(BARE, **from_pairs(["skip=2-4", "", "Skip = 25"]))) == GAMES[3:-1]


def test_true_games_are_seldom_doubted_and_never_dropped():
    rng, doubted = np.random.default_rng(1), 0
    for trial in range(200):
        games = rng.normal(55, 12, (rng.integers(1, 30), rng.integers(2, 6))).round().clip(1).tolist()
        header = ["P1", "P2", "P3", "P4", "P5"] if trial % 2 else ["Al", "Bo", "Cy", "Di", "Ed"]
        try:
            assert scores(read("\n".join(map(joined, [header[: len(games[0])], *games])))) == games
        except Ambiguity:
            doubted += 1
    assert doubted <= 6


TWO_GAMES = [[31, 40, 28.5], [50, 44, 47]]


@pytest.mark.parametrize(
    ("text", "in_order"),
    [
        ("game,seat,score,rounds\n1,0,31,8\n1,1,40,8\n1,2,28.5,8\n2,0,50,9\n2,1,44,9\n2,2,47,9", True),
        (
            "Game;Name;Turn order;Points;Rounds\n1;B;2nd;40;8\n;A;1st;31;\n;C;3rd;28,5;\n\n"
            "2;A;3rd;47;9\n;B;1st;50;\n;C;2nd;44;",
            True,
        ),
        ("Date,Game,Player,Score,Rounds\nMay 1,1,A,31,8\n,,B,40,\n,,C,28.5,\nMay 8,1,A,50,9\n,,B,44,\n,,C,47,", False),
        (
            "Our playtests\nDate,P1,P2,P3,P4,Rounds,Notes\nMay 1,31,40,28.5,,8,close\n"
            "May 8,50,44,47,-,9,\nAverage,40,42,38,,8.5,",
            True,
        ),
        ("Seat 2\tSeat 1\tSeat 3\tRounds\n40\t3.1E+1\t28.5\t8\n44\t50\t47\t9", True),
        ("Game,Ann,Bo,Cy,Di,Winner,Rounds\n1,31,40,,28.5,Bo,8\n2,50,44,47,,Ann,9", False),
    ],
)
def test_a_short_file_is_read_with_its_rounds(text, in_order):
    games = [game.model_dump() for game in read(text).games]
    assert games == [{"scores": each, "in_seat_order": in_order, "rounds": 8 + n} for n, each in enumerate(TWO_GAMES)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no scores"),
        ("P1,P2", "needs a `score` column|has no scores"),
        ("61,76,64\n50,40,30", "no scores under headings"),
        ("name,score\nA,3\nB,4", "add a `game` column"),
        ("game,score\n1,31\n1,lots", "Row 3: score must be a number, not 'lots'"),
        ("game,seat,score\n1,1,31\n1,1,40", "rows 2 and 3: one game has 1 more than once under seat"),
        ("game,seat,score\n1,1,31\n1,3,40", "Row 2: this game's seats must count up"),
        ("game,name,score\n1,A,31\n1,B,\n1,C,40", "Row 2: a player of this game has no score"),
        ("date,name,score\n1 May,A,31\n1 May,B,30\n1 May,C,40\n1 May,A,32\n1 May,B,33", "may be several games"),
        ("date,name,score,rank\n1 May,A,31,1\n1 May,B,30,2\n1 May,C,39,2\n1 May,D,42,3\n1 May,E,50,1", "several games"),
        ("P1,P2,P3\n31,,40\n3,4,5", "Row 2: a seat has no score"),
        ("P1,P2,P3\nlots,40,41", "one column of scores for each seat"),
        ("P1;P2\n1.234;40", "countries read differently"),
        ("Ann,Bo,Cy\n31,40,#REF!\n3,4,5", "Row 2: Cy must be a number, not '#REF!'"),
        ("Date,Winner,Score\n1 May,A,60\n1 May,B,62\n2 May,C,58\n2 May,A,66", "only one score for each game"),
        ("Date,Game,A,B\n1 May,Azul,5,6\n1 May,Catan,7,9\n2 May,Azul,4,8", "several titles under Game: Azul and Catan"),
        ("Players,Winner,Loser\n4,60,40", "Row 2: Players is 4, but the game has 2 scores"),
        ("Game,Player,Score,,Game,Player,Score\n1,A,5,,2,A,7\n1,B,6,,2,B,9", "tables side by side"),
        (wide("Ana,Bo,Cy", lambda n, d, a, b, c: joined(place(n, seat) for seat in (1, 2, 3))), "finishing places"),
        (wide("Ana,Bo,Cy", lambda n, d, a, b, c: f"{a},{b},{c}", np.cumsum(GAMES, axis=0)), "running totals"),
        (wide("Game,Ana,Bo,Cy", lambda n, d, a, b, c: f"{n // 4},{a},{b},{c}"), "several rows for each number"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("read_as", "message"),
    [
        ({"score": "P1"}, "did you mean 'scores'"),
        ({"scores": "P1,Q"}, "no column 'Q' for --read-as scores"),
        ({"scores": ""}, "needs a value"),
        ({"seats": "P1"}, "needs a column for each of P1, P2 and P3"),
        ({"zeros": "absnt"}, "did you mean 'absent'"),
        ({"title": "Azul"}, "no column of titles"),
        ({"skip": "9-3"}, "as in skip=4,7-9"),
        ({"skip": 99}, "has no row 99"),
        ({"skip": [3, 4], "keep": 4}, "in both skip and keep"),
    ],
)
def test_a_faulty_hint_is_refused(read_as, message):
    with pytest.raises(InputError, match=message):
        read(NUMBERED, **read_as)


def workbook(path, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


HEADER = ["P1", "P2", "P3"]


def test_sheets_that_are_not_games_are_left_out_by_name(tmp_path):
    path = workbook(
        tmp_path / "log.xlsx",
        Notes=[["Remember the pencils"]],
        Summary=[["Player", "Wins", "Average"], ["Ana", 11, 62.5], ["Bo", 9, 66.1]],
        Cards=[["Name", "Points", "Cash"], ["Toast", 3, 1], ["Cake", 5, 2]],
        May=[HEADER, *GAMES[:10]],
        June=[HEADER, *GAMES[10:], [1, 2, 3]],
    )
    reading = read_scores(path, BIG_DAY, Hints(skip="june!16"))
    assert scores(reading) == GAMES and reading.sheets == ["May", "June"]
    assert "Left out sheets Notes, Summary and Cards" in reading.notices[-1]


@pytest.mark.parametrize(
    ("tabs", "message"),
    [
        ({"Copy": [HEADER, *GAMES[:6]]}, "hold the same games"),
        ({"Azul": [HEADER, [5, 9, 7], [8, 6, 4]]}, "quite different sizes"),
        ({"Big Day": [HEADER, [55, 59, 57]]}, "may be of different games"),
        ({"Late": [HEADER, [55, "lots", 57], [50, 51, 52]]}, "Row Late!2: P2 must be a number"),
    ],
)
def test_sheets_are_not_added_together_in_doubt(tmp_path, tabs, message):
    path = workbook(tmp_path / "log.xlsx", All=[HEADER, *GAMES], **tabs)
    with pytest.raises(InputError, match=message):
        read_scores(path, BIG_DAY, Hints())
    assert scores(read_scores(Path(f"{path}:All"), BIG_DAY, Hints())) == GAMES


@pytest.mark.skipif(os.name == "nt", reason="a pipe has no path here")
def test_scores_may_come_through_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader):
        with os.fdopen(writer, "w") as pipe:
            pipe.write("P1,P2\n31,40\n")
        assert scores(read_scores(Path(f"/dev/fd/{reader}"), BIG_DAY, Hints())) == [[31, 40]]
