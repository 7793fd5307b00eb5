"""The Big Day, stated literally, one circle at a time. It shares no code with the engine."""

import math
from fractions import Fraction

COLOURS = {"P": "pink", "B": "blue", "G": "green"}
PARTY = {"pink": "bridesmaids", "blue": "best_men"}
SERVICES = ["cake", "dress", "photo", "food", "dj", "invite"]


class Sheet:
    def __init__(self, rules):
        self.rules = rules
        self.money = self.total_money = self.rerolls = self.hearts = self.crossed = self.points = 0
        self.guests = {"pink": 0, "blue": 0}
        self.party = {"pink": 0, "blue": 0}
        self.services = {name: [] for name in SERVICES}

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
        return {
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
        return counts | {"score": self.score(), "crossed": self.crossed, "services": self.services}


class Game:
    """Plays at random. `lines` is its record, and `choices` has the seat and its legal moves at each move."""

    def __init__(self, rules, players, rng):
        self.rules, self.rng, self.rounds = rules, rng, 0
        self.lines, self.choices, self.deck = [f"players {players}"], [], []
        self.sheets = [Sheet(rules) for _ in range(players)]
        start = rules["options"]["start_money"]
        for seat, sheet in enumerate(self.sheets):
            sheet.gain(start[seat] if isinstance(start, list) else start)
        while not self.over() and self.rounds < rules["options"]["max_rounds"]:
            self.play_round()

    def over(self):
        return any(sheet.empty_hearts() == 0 for sheet in self.sheets)

    def play_round(self):
        if not self.deck:
            self.deck = [card for card in self.rules["cards"] for _ in range(card["copies"])]
            self.rng.shuffle(self.deck)
        card = self.deck.pop() if self.deck else None
        dice = [f"{letter}{self.rng.randint(1, 6)}" for letter in "GGPPBB"]
        self.lines += [f"card {card['name']}"] if card else []
        self.lines.append("roll " + " ".join(dice))
        order = [(self.rounds + step) % len(self.sheets) for step in range(5)]
        self.rounds += 1
        for seat in order:
            self.pick(seat, dice)
            if self.over():
                return
        for seat in order[: len(self.sheets)]:
            self.choose(seat, [(dice[0], use) for use in [*self.uses(seat, dice[0]), "pass"]])
        if card and not self.over():
            self.resolve(card)

    def uses(self, seat, die):
        return self.sheets[seat].uses(COLOURS[die[0]], int(die[1]))

    def pick(self, seat, dice):
        def moves(offered):
            reroll = ["reroll"] * (self.sheets[seat].rerolls > 0)
            return [(die, use) for die in offered for use in (self.uses(seat, die) or ["discard"]) + reroll]

        die, use = self.choose(seat, moves(sorted(set(dice))))
        dice.remove(die)
        while use == "reroll":
            self.sheets[seat].rerolls -= 1
            pips = self.rng.randint(1, 6)
            self.lines[-1] += f" {pips}"
            die, use = self.choose(seat, moves([f"{die[0]}{pips}"]))

    def choose(self, seat, moves):
        self.choices.append((seat, sorted(map(" ".join, moves))))
        die, use = self.rng.choice(moves)
        self.lines.append(f"{die} {use}")
        self.sheets[seat].use(COLOURS[die[0]], int(die[1]), use)
        return die, use

    def resolve(self, card):
        sign, options = 1 if card["wants"] == "most" else -1, self.rules["options"]
        values = [sign * sum(sheet.measures()[name] for name in card["measure"]) for sheet in self.sheets]
        for sheet, value in zip(self.sheets, values, strict=True):
            rewarded, punished = value == max(values), value == min(values)
            if card["goal"] is not None:
                rewarded, punished = value >= sign * card["goal"], value < sign * card["goal"]
            elif rewarded and punished:
                rewarded, punished = options["all_tied"] != "nothing", options["all_tied"] == "both"
            if rewarded:
                for _ in range(card["reward"]):
                    sheet.earn_heart(options["in_law_pays"])
                sheet.gain(card["cash"])
                sheet.points += card["points"]
            if punished:
                sheet.crossed += min(card["penalty"], sheet.empty_hearts())

    def result(self):
        ranks = [sheet.rank() for sheet in self.sheets]
        winners = [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]
        players = [sheet.summary() for sheet in self.sheets]
        return {"over": True, "rounds": self.rounds, "winners": winners, "players": players}
