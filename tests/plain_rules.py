"""The Big Day, stated literally, one circle at a time. It shares no code with the engine."""

import math
import re
from fractions import Fraction
from itertools import accumulate

COLOURS = {"P": "pink", "B": "blue", "G": "green"}
PARTY = {"pink": "bridesmaids", "blue": "best_men"}
SERVICES = ["cake", "dress", "photo", "food", "dj", "invite"]
RANGES = {"points": (-1000, 1000), "reward": (0, 60), "cash": (0, 100), "rerolls": (0, 20), "nudges": (0, 20)}
RANGES |= {"penalty": (0, 60), "fine": (0, 100), "lose_points": (0, 1000)}


def work_out(formula, own, **others):
    """As Python. `own` are the player's measures, and `others` those to the `left`, the `right` and `before`."""
    python = re.sub(r"\b(?!(?:and|or|not)\b)[a-z_]+\b(?! *\()", r"m['\g<0>']", str(formula).lower().removeprefix("="))
    python = re.sub(r"(left|right|gained) *\(", r"\1(lambda m: ", python).replace("/", "//").replace("<>", "!=")
    python = re.sub(r"(?<![<>!=])=(?!=)", "==", python).replace("if", "choose")
    functions = {
        "left": lambda x: x(others["left"]),
        "right": lambda x: x(others["right"]),
        "gained": lambda x: x(own) - x(others["before"]),
        "choose": lambda condition, a, b: a if condition else b,
    }
    return eval(python, functions | {"m": own})


def is_condition(formula):
    """Whether a comparison or a logical word stands outside all brackets, but for those round the whole."""
    formula = re.sub(r"^(left|right)?\((.*)\)$", lambda whole: whole[2] if is_balanced(whole[2]) else whole[0], formula)
    outside = "".join(letter for place, letter in enumerate(formula) if is_balanced(formula[: place + 1]))
    return bool(re.search(r"[<>=]|\b(and|or|not)\b", outside))


def is_balanced(text):
    depths = list(accumulate((letter == "(") - (letter == ")") for letter in text))
    return min(depths) >= 0 and depths[-1] == 0


class Sheet:
    def __init__(self, rules):
        self.rules = rules
        self.money = self.total_money = self.rerolls = self.hearts = self.crossed = self.points = 0
        self.guests = {"pink": 0, "blue": 0}
        self.party = {"pink": 0, "blue": 0}
        self.services = {name: [] for name in SERVICES}
        self.nudges = self.rerolls_used = self.cards_won = 0
        self.dice = dict.fromkeys(COLOURS.values(), 0)
        self.given, self.income = {"rerolls": 0, "nudges": 0}, {"cash": 0, "rerolls": 0, "nudges": 0}

    def receive(self, cash=0, **gifts):
        self.gain(cash)
        for kind, amount in gifts.items():
            amount = min(amount, 1000 - self.given[kind])
            self.given[kind] += amount
            setattr(self, kind, getattr(self, kind) + amount)

    def empty_hearts(self):
        return len(self.rules["happiness"]["cash"]) - self.hearts - self.crossed

    def room(self, section, key):
        return sum(row[key] for row in self.rules[section]["rows"])

    def full_rows(self, section, **filled):
        rows = self.rules[section]["rows"]
        ends = [{key: sum(row[key] for row in rows[: n + 1]) for key in filled} for n in range(len(rows))]
        return [row for row, end in zip(rows, ends, strict=True) if all(filled[key] >= end[key] for key in end)]

    def gain(self, dollars):
        for _ in range(dollars):
            if self.total_money == self.room("money", "circles"):
                return
            self.money += 1
            self.total_money += 1
            self.rerolls += self.total_money % self.rules["options"]["reroll_every"] == 0
            end = 0
            for row in self.rules["money"]["rows"]:
                end += row["circles"]
                if end == self.total_money:
                    self.complete(row)
                    break

    def earn_heart(self, pays=True):
        if self.empty_hearts():
            self.hearts += 1
            self.gain(self.rules["happiness"]["cash"][self.hearts - 1] * pays)

    def complete(self, row):
        self.points += row.get("points", 0)
        self.earn_heart()
        self.gain(row["cash"])

    def uses(self, colour, pips):
        if colour == "green":
            return ["money"] * (self.total_money < self.room("money", "circles"))
        mine = [name for name in SERVICES if self.rules["services"][name]["colour"] == colour]
        uses = [name for name in mine if len(self.services[name]) < 3 and pips <= self.money]
        uses += ["chapel"] * (self.guests[colour] < self.room("chapel", colour))
        return uses + ["party"] * (pips <= 3 and self.party[colour] < self.rules["party"][PARTY[colour]]["circles"])

    def use(self, colour, pips, use):
        if use == "money":
            self.gain(pips)
        elif use == "chapel":
            before = len(self.full_rows("chapel", **self.guests))
            self.guests[colour] = min(self.guests[colour] + pips, self.room("chapel", colour))
            for row in self.full_rows("chapel", **self.guests)[before:]:
                self.complete(row)
        elif use == "party":
            self.party[colour] += 1
            if self.party[colour] == self.rules["party"][PARTY[colour]]["circles"]:
                self.complete(self.rules["party"][PARTY[colour]])
        elif use in SERVICES:
            self.money -= pips
            self.services[use].append(pips)
            if len(self.services[use]) == 3:
                self.complete(self.rules["services"][use] | {"points": sum(self.services[use])})

    def measures(self):
        pink, blue = self.guests["pink"], self.guests["blue"]
        numbers = [pips for boxes in self.services.values() for pips in boxes]
        rows = {
            "chapel_rows": len(self.full_rows("chapel", **self.guests)),
            "party_rows": sum(self.party[side] == self.rules["party"][row]["circles"] for side, row in PARTY.items()),
            "money_rows": len(self.full_rows("money", circles=self.total_money)),
        }
        runs = (n for n in range(7) for low in range(1, 7) if set(range(low, low + n)) <= set(numbers))
        return {
            **rows,
            **{name: getattr(self, name) for name in ("crossed", "nudges", "rerolls_used", "cards_won")},
            **{f"{name}_boxes": len(boxes) for name, boxes in self.services.items()},
            **{f"{colour}_dice": count for colour, count in self.dice.items()},
            **{
                name: numbers.count(n)
                for n, name in enumerate(["ones", "twos", "threes", "fours", "fives", "sixes"], 1)
            },
            "rows": sum(rows.values()),
            "boxes": len(numbers),
            "longest_run": max(runs),
            "score": math.floor(self.score()),
            "spent": self.total_money - self.money,
            "empty_hearts": self.empty_hearts(),
            **{name: sum(boxes) for name, boxes in self.services.items()},
            "guests": pink + blue,
            "pink_guests": pink,
            "blue_guests": blue,
            "guest_gap": abs(pink - blue),
            **{name: self.party[colour] for colour, name in PARTY.items()},
            **{name: getattr(self, name) for name in ("money", "total_money", "rerolls", "hearts")},
            "services": sum(len(boxes) == 3 for boxes in self.services.values()),
            "open_services": sum(len(boxes) in (1, 2) for boxes in self.services.values()),
        }

    def score(self):
        rounded = {"down": math.floor, "up": math.ceil, "exact": float}[self.rules["options"]["money_rounding"]]
        return self.points + rounded(Fraction(self.money, 2))

    def rank(self):
        return self.score(), *(self.measures()[name] for name in ("money", "total_money", *SERVICES, "guests"))

    def summary(self):
        shown = ("money", "total_money", "rerolls", "hearts", "pink_guests", "blue_guests", "bridesmaids", "best_men")
        counts = {name: self.measures()[name] for name in shown}
        return counts | {
            "score": self.score(),
            "nudges": self.nudges,
            "crossed": self.crossed,
            "services": self.services,
        }


class Game:
    """Plays at random. `lines` is its record, and `choices` has the seat and its legal moves at each move."""

    def __init__(self, rules, players, rng):
        self.rules, self.rng, self.rounds = rules, rng, 0
        self.lines, self.choices, self.deck = [f"players {players}"], [], []
        self.sheets = [Sheet(rules) for _ in range(players)]
        self.options, self.starter = rules["options"], None
        for seat, sheet in enumerate(self.sheets):
            starts = (self.options[f"start_{kind}"] for kind in ("money", "rerolls", "points"))
            money, rerolls, sheet.points = (each[seat] if isinstance(each, list) else each for each in starts)
            sheet.receive(money, rerolls=rerolls)
        objectives = [card for card in rules["cards"] if card["when"] != "round" and card["copies"]]
        dealt = rng.sample(objectives, len(objectives))[: self.options["objectives"]]
        self.lines += [f"objective {card['name']}" for card in dealt]
        self.objectives = [card for card in objectives if card in dealt]
        while not self.play_round():
            pass
        for card in self.objectives:
            if card["when"] == "end":
                self.resolve(card)

    def out_of_hearts(self):
        return any(sheet.empty_hearts() == 0 for sheet in self.sheets)

    def roll(self, letter):
        return f"{letter}{self.rng.choice(self.rules['dice'][COLOURS[letter]])}"

    def first_player(self):
        if self.starter is None or self.options["first_player"] == "same":
            return 0
        from_the_left = [(self.starter + step) % len(self.sheets) for step in range(1, len(self.sheets) + 1)]
        if self.options["first_player"] == "left":
            return from_the_left[0]
        return min(from_the_left, key=lambda seat: math.floor(self.sheets[seat].score()))

    def play_round(self):
        """True if the game has ended."""
        if not self.deck:
            self.deck = [card for card in self.rules["cards"] if card["when"] == "round" for _ in range(card["copies"])]
            self.rng.shuffle(self.deck)
        card = self.deck.pop() if self.deck else None
        dice = [self.roll(letter) for letter in "GGPPBB"]
        self.lines += [f"card {card['name']}"] if card else []
        self.lines.append("roll " + " ".join(dice))
        self.rounds, self.starter = self.rounds + 1, self.first_player()
        self.before = [sheet.measures() for sheet in self.sheets]
        order = [(self.starter + step) % len(self.sheets) for step in range(len(self.sheets))]
        at_once = self.options["ending"] == "at_once"
        for seat in (3 * (order + order[::-1] if self.options["draft"] == "snake" else order))[:5]:
            self.pick(seat, dice)
            if at_once and self.out_of_hearts():
                return True
        for seat in order:
            self.choose(seat, [(dice[0], use) for use in [*self.uses(seat, dice[0]), "pass"]])
        if at_once and self.out_of_hearts():
            return True
        for sheet in self.sheets:
            sheet.receive(**sheet.income)
        if card:
            self.resolve(card)
        self.objectives = [each for each in self.objectives if each["when"] != "first" or not self.resolve(each)]
        turns_are_equal = self.options["ending"] != "equal_turns" or self.rounds % len(self.sheets) == 0
        return (self.out_of_hearts() and turns_are_equal) or self.rounds == self.options["max_rounds"]

    def uses(self, seat, die):
        return self.sheets[seat].uses(COLOURS[die[0]], int(die[1]))

    def pick(self, seat, dice):
        sheet = self.sheets[seat]

        def changes(die):
            turns = ["up"] * (die[1] < "6") + ["down"] * (die[1] > "1")
            return ["reroll"] * (sheet.rerolls > 0) + turns * (sheet.nudges > 0)

        def moves(offered):
            return [(die, use) for die in offered for use in (self.uses(seat, die) or ["discard"]) + changes(die)]

        die, use = self.choose(seat, moves(sorted(set(dice))))
        dice.remove(die)
        sheet.dice[COLOURS[die[0]]] += 1
        while use in ("reroll", "up", "down"):
            if use == "reroll":
                sheet.rerolls, sheet.rerolls_used, die = sheet.rerolls - 1, sheet.rerolls_used + 1, self.roll(die[0])
                self.lines[-1] += f" {die[1]}"
            else:
                sheet.nudges, die = sheet.nudges - 1, f"{die[0]}{int(die[1]) + (1 if use == 'up' else -1)}"
            die, use = self.choose(seat, moves([die]))

    def choose(self, seat, moves):
        self.choices.append((seat, sorted(map(" ".join, moves))))
        die, use = self.rng.choice(moves)
        self.lines.append(f"{die} {use}")
        self.sheets[seat].use(COLOURS[die[0]], int(die[1]), use)
        return die, use

    def resolve(self, card):
        """True if anyone was rewarded."""
        seats = range(len(self.sheets))
        now = [sheet.measures() | {"round": self.rounds} for sheet in self.sheets]

        def value(formula, seat, fines=0):
            others = {"left": now[(seat + 1) % len(now)], "right": now[seat - 1], "before": self.before[seat]}
            return work_out(formula, now[seat] | {"fines": fines}, **others)

        def stake(key, seat, fines=0):
            return min(max(value(card[key], seat, fines), RANGES[key][0]), RANGES[key][1])

        measure, sign = " + ".join(card["measure"]), 1 if card["wants"] == "most" else -1
        values, goal = [sign * value(measure, seat) for seat in seats], 1 if is_condition(measure) else card["goal"]
        rewarded, punished = ([seat for seat in seats if values[seat] == end(values)] for end in (max, min))
        if goal is not None:
            rewarded = [seat for seat in seats if values[seat] >= sign * goal]
            punished = [seat for seat in seats if seat not in rewarded and card["when"] != "first"]
        elif rewarded == punished:
            rewarded, punished = (
                rewarded * (self.options["all_tied"] != "nothing"),
                punished * (self.options["all_tied"] == "both"),
            )
        fines = {seat: min(stake("fine", seat), now[seat]["money"]) for seat in punished}
        for seat in rewarded:
            sheet, share = self.sheets[seat], sum(fines.values()) // len(rewarded)
            sheet.points, sheet.cards_won = sheet.points + stake("points", seat, share), sheet.cards_won + 1
            for _ in range(stake("reward", seat)):
                sheet.earn_heart(self.options["in_law_pays"])
            gifts = {kind: stake(kind, seat, share) for kind in sheet.income}
            sheet.receive(**gifts)
            for kind in gifts if card["each_round"] else ():
                sheet.income[kind] = min(sheet.income[kind] + gifts[kind], RANGES[kind][1])
        for seat in punished:
            sheet = self.sheets[seat]
            sheet.crossed += min(stake("penalty", seat), sheet.empty_hearts())
            sheet.money, sheet.points = sheet.money - fines[seat], sheet.points - stake("lose_points", seat)
        return bool(rewarded)

    def result(self):
        ranks = [sheet.rank() for sheet in self.sheets]
        winners = [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]
        players = [sheet.summary() for sheet in self.sheets]
        return {"over": True, "rounds": self.rounds, "winners": winners, "players": players}
