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
EFFECTS = {"points": (-1000, 1000), "cash": (0, 100), "pay": (0, 100), "hearts": (0, 60), "cross_out": (0, 60)}
EFFECTS |= dict.fromkeys(["rerolls", "nudges", "pink_guests", "blue_guests", "bridesmaids", "best_men"], (0, 20))
EFFECTS |= dict.fromkeys(["tokens", "service_cost", "extra_guests", "extra_money"], (-20, 20))
MODIFIERS = dict.fromkeys(SERVICES, "service_cost") | {"chapel": "extra_guests", "money": "extra_money"}


def work_out(formula, own, **others):
    """As Python. `own` are the player's measures, and `others` those to the `left` and the `right`, those of
    `everyone`, and their own `before` the round and `before_the_die`."""
    python = re.sub(r"\b(?!(?:and|or|not)\b)[a-z_]+\b(?! *\()", r"m['\g<0>']", str(formula).lower().removeprefix("="))
    python = (
        re.sub(r"(left|right|gained|new|most|least|total) *\(", r"\1(lambda m: ", python)
        .replace("/", "//")
        .replace("<>", "!=")
    )
    python = re.sub(r"(?<![<>!=])=(?!=)", "==", python).replace("if", "choose")
    functions = {
        "left": lambda x: x(others["left"]),
        "right": lambda x: x(others["right"]),
        "gained": lambda x: x(own) - x(others["before"] or own),
        "new": lambda x: x(own) - x(others["before_the_die"]),
        "most": lambda x: max(map(x, others["everyone"])),
        "least": lambda x: min(map(x, others["everyone"])),
        "total": lambda x: sum(map(x, others["everyone"])),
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


def split(text, separator):
    return re.sub(separator, lambda at: "\0" if is_balanced(f" {text[: at.start()]}") else at[0], text).split("\0")


def abilities_of(card):
    """Each as (trigger, condition, effects), and each effect as (is it for rivals, name, amount)."""
    abilities = []
    for ability in filter(None, split(card["does"], ";")):
        head, body = ability.strip().split(":")
        trigger, _, condition = head.partition(" if ")
        effects = [re.fullmatch(r" *(rivals )?(\w+) (.*)", effect).groups() for effect in split(body, ",")]
        abilities.append((trigger, condition or "1", effects))
    return abilities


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

    def uses(self, colour, pips, cost):
        if colour == "green":
            return ["money"] * (self.total_money < self.room("money", "circles"))
        mine = [name for name in SERVICES if self.rules["services"][name]["colour"] == colour]
        uses = [name for name in mine if len(self.services[name]) < 3 and cost <= self.money]
        uses += ["chapel"] * (self.guests[colour] < self.room("chapel", colour))
        return uses + ["party"] * (pips <= 3 and self.party[colour] < self.rules["party"][PARTY[colour]]["circles"])

    def use(self, colour, pips, use, amount):
        """`amount` is the dollars, the guests or the cost."""
        if use == "money":
            self.gain(amount)
        elif use == "chapel":
            before = len(self.full_rows("chapel", **self.guests))
            self.guests[colour] = min(self.guests[colour] + amount, self.room("chapel", colour))
            for row in self.full_rows("chapel", **self.guests)[before:]:
                self.complete(row)
        elif use == "party":
            self.party[colour] += 1
            if self.party[colour] == self.rules["party"][PARTY[colour]]["circles"]:
                self.complete(self.rules["party"][PARTY[colour]])
        elif use in SERVICES:
            self.money -= amount
            self.services[use].append(pips)
            if len(self.services[use]) == 3:
                self.complete(self.rules["services"][use] | {"points": sum(self.services[use])})

    def undergo(self, effect, amount):
        if effect == "points":
            self.points += amount
        elif effect in ("cash", "rerolls", "nudges"):
            self.receive(**{effect: amount})
        elif effect == "pay":
            self.money -= min(amount, self.money)
        elif effect == "cross_out":
            self.crossed += min(amount, self.empty_hearts())
        elif effect.endswith("_guests"):
            self.use(effect.removesuffix("_guests"), None, "chapel", amount)
        for _ in range(amount if effect == "hearts" else 0):
            self.earn_heart()
        for colour, row in PARTY.items():
            for _ in range(amount if effect == row else 0):
                if self.party[colour] < self.rules["party"][row]["circles"]:
                    self.use(colour, None, "party", None)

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
        objectives = [card for card in rules["cards"] if card["when"] in ("first", "end") and card["copies"]]
        dealt = rng.sample(objectives, len(objectives))[: self.options["objectives"]]
        self.lines += [f"objective {card['name']}" for card in dealt]
        self.objectives = [card for card in objectives if card in dealt]
        self.set_up_abilities()
        while not self.play_round():
            pass
        self.trigger("at the end")
        for card in self.objectives:
            if card["when"] == "end":
                self.resolve(card)

    def set_up_abilities(self):
        self.seats = range(len(self.sheets))
        self.cards = [card for card in self.rules["cards"] if card["does"] and card["copies"]]
        self.holders = {card["name"]: set(self.seats if card["when"] == "rule" else ()) for card in self.cards}
        self.tokens = {card["name"]: [0 for _ in self.seats] for card in self.cards}
        self.used, self.die = set(), {}
        self.before = self.before_the_die = [None for _ in self.seats]

        def shuffled(when, blanks_up_to=0):
            names = [card["name"] for card in self.cards if card["when"] == when]
            names += [None] * (blanks_up_to - len(names)) if names else []
            return self.rng.sample(names, len(names))

        self.market = shuffled("market")[: self.options["market"]]
        self.lines += [f"market {name}" for name in self.market]
        for when in "power", "secret":
            for seat, name in zip(self.seats, shuffled(when, len(self.seats)), strict=False):
                self.lines.append(f"{when} {name}" if name else f"no {when}")
                self.holders.get(name, set()).add(seat)
        self.trigger("at once")

    def value(self, formula, seat, card):
        if re.fullmatch(r"-?\d+", formula):
            return int(formula)
        tokens = self.tokens.get(card["name"], [0 for _ in self.seats])
        now = [self.sheets[each].measures() | {"round": self.rounds, "tokens": tokens[each]} for each in self.seats]
        others = {"left": now[(seat + 1) % len(now)], "right": now[seat - 1], "everyone": now}
        others |= {"before": self.before[seat], "before_the_die": self.before_the_die[seat]}
        return work_out(formula, now[seat] | self.die, **others)

    def amount(self, name, formula, seat, card):
        return min(max(self.value(formula, seat, card), EFFECTS[name][0]), EFFECTS[name][1])

    def trigger(self, trigger, seats=None, cards=None):
        for card in self.cards if cards is None else cards:
            holders = [seat for seat in (self.seats if seats is None else seats) if seat in self.holders[card["name"]]]
            for ability in abilities_of(card):
                if ability[0] == trigger:
                    self.carry_out(card, ability, holders)

    def carry_out(self, card, ability, holders):
        _, condition, effects = ability
        to_do = [
            (seat, name, self.amount(name, amount, seat, card))
            for holder in holders
            if self.value(condition, holder, card)
            for for_rivals, name, amount in effects
            for seat in ([each for each in self.seats if each != holder] if for_rivals else [holder])
        ]
        for seat, name, amount in to_do:
            if name == "tokens":
                self.tokens[card["name"]][seat] = min(max(self.tokens[card["name"]][seat] + amount, 0), 100)
            else:
                self.sheets[seat].undergo(name, amount)

    def come_to_hold(self, card, seats):
        newcomers = [seat for seat in seats if seat not in self.holders[card["name"]]]
        self.holders[card["name"]].update(newcomers)
        self.trigger("at once", newcomers, [card])

    def modified(self, seat, die, use, is_last):
        self.die = {f"is_{colour}": letter == die[0] for letter, colour in COLOURS.items()}
        self.die |= {"pips": int(die[1]), "is_last_die": is_last}
        changes = [
            self.amount(name, amount, seat, card)
            for card in self.cards
            if seat in self.holders[card["name"]]
            for _, condition, effects in abilities_of(card)
            for _, name, amount in effects
            if name == MODIFIERS.get(use) and self.value(condition, seat, card)
        ]
        return max(int(die[1]) + sum(changes), 0)

    def action(self, seat, card):
        """The card's first action that the player can take, and what marks it as used."""
        for number, ability in enumerate(abilities_of(card) if seat in self.holders[card["name"]] else ()):
            mark = seat, card["name"], number, self.rounds if ability[0] == "once a round" else None
            if ability[0].startswith("once") and mark not in self.used and self.value(ability[1], seat, card):
                return ability, mark
        return None

    def card_moves(self, seat):
        plays = [("play", card["name"]) for card in self.cards if self.action(seat, card)]
        affordable = [card["name"] for card in self.cards if card["price"] <= self.sheets[seat].money]
        return plays + [("buy", name) for name in self.market if name in affordable]

    def play_or_buy(self, seat, verb, name):
        (card,) = (each for each in self.cards if each["name"] == name)
        if verb == "play":
            ability, mark = self.action(seat, card)
            self.used.add(mark)
            self.carry_out(card, ability, [seat])
        else:
            self.market.remove(name)
            self.sheets[seat].money -= card["price"]
            self.come_to_hold(card, [seat])

    def ends_at_once(self):
        return self.options["ending"] == "at_once" and self.out_of_hearts()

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
        is_event = card and not card["measure"]
        if is_event:
            self.come_to_hold(card, self.seats)
        self.trigger("each round")
        if self.ends_at_once():
            return True
        for seat in (3 * (order + order[::-1] if self.options["draft"] == "snake" else order))[:5]:
            self.pick(seat, dice)
            if self.ends_at_once():
                return True
        for seat in order:
            uses = [*self.uses(seat, dice[0], is_last=True), "pass"]
            self.use(seat, *self.choose(seat, [(dice[0], use) for use in uses]), is_last=True)
        if self.ends_at_once():
            return True
        for sheet in self.sheets:
            sheet.receive(**sheet.income)
        self.trigger("after the round")
        if is_event:
            self.holders[card["name"]].clear()
        elif card:
            self.resolve(card)
        self.objectives = [each for each in self.objectives if each["when"] != "first" or not self.resolve(each)]
        turns_are_equal = self.options["ending"] != "equal_turns" or self.rounds % len(self.sheets) == 0
        return (self.out_of_hearts() and turns_are_equal) or self.rounds == self.options["max_rounds"]

    def uses(self, seat, die, is_last=False, is_on_the_table=False):
        sheet, colour = self.sheets[seat], COLOURS[die[0]]
        sheet.dice[colour] += is_on_the_table  # it is taken before it is paid for
        cost = self.modified(seat, die, "cake", is_last)
        sheet.dice[colour] -= is_on_the_table
        return sheet.uses(colour, int(die[1]), cost)

    def use(self, seat, die, use, is_last=False):
        if use not in ("pass", "discard"):
            amount = self.modified(seat, die, use, is_last)
            if self.cards:
                self.before_the_die = [sheet.measures() | {"round": self.rounds} for sheet in self.sheets]
            self.sheets[seat].use(COLOURS[die[0]], int(die[1]), use, amount)
            self.trigger("after a die", [seat])

    def pick(self, seat, dice):
        sheet = self.sheets[seat]

        def changes(die):
            turns = ["up"] * (die[1] < "6") + ["down"] * (die[1] > "1")
            return ["reroll"] * (sheet.rerolls > 0) + turns * (sheet.nudges > 0)

        def moves(offered, is_on_the_table):
            uses = {die: self.uses(seat, die, is_on_the_table=is_on_the_table) for die in offered}
            return [(die, use) for die in offered for use in (uses[die] or ["discard"]) + changes(die)]

        while True:
            die, use = self.choose(seat, moves(sorted(set(dice)), True) + self.card_moves(seat))
            if die not in ("play", "buy"):
                break
            self.play_or_buy(seat, die, use)
            if self.ends_at_once():
                return
        dice.remove(die)
        sheet.dice[COLOURS[die[0]]] += 1
        while use in ("reroll", "up", "down"):
            if use == "reroll":
                sheet.rerolls, sheet.rerolls_used, die = sheet.rerolls - 1, sheet.rerolls_used + 1, self.roll(die[0])
                self.lines[-1] += f" {die[1]}"
            else:
                sheet.nudges, die = sheet.nudges - 1, f"{die[0]}{int(die[1]) + (1 if use == 'up' else -1)}"
            die, use = self.choose(seat, moves([die], False))
        self.use(seat, die, use)

    def choose(self, seat, moves):
        self.choices.append((seat, sorted(map(" ".join, moves))))
        die, use = self.rng.choice(moves)
        self.lines.append(f"{die} {use}")
        return die, use

    def resolve(self, card):
        """True if anyone was rewarded."""
        seats = range(len(self.sheets))
        now = [sheet.measures() | {"round": self.rounds} for sheet in self.sheets]

        def value(formula, seat, fines=0):
            others = {"left": now[(seat + 1) % len(now)], "right": now[seat - 1], "before": self.before[seat]}
            return work_out(formula, now[seat] | {"fines": fines}, everyone=now, **others)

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
        if card["does"]:
            self.come_to_hold(card, rewarded)
        return bool(rewarded)

    def result(self):
        ranks = [sheet.rank() for sheet in self.sheets]
        winners = [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]
        players = [sheet.summary() for sheet in self.sheets]
        result = {"over": True, "rounds": self.rounds, "winners": winners, "players": players}
        if self.cards:
            result["market"] = [name for name in self.holders if name in self.market]
            result["held"] = [[name for name, seats in self.holders.items() if seat in seats] for seat in self.seats]
            counts = self.tokens.items()
            result["tokens"] = [{name: each[seat] for name, each in counts if each[seat]} for seat in self.seats]
        return result
