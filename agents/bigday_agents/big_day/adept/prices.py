"""What the network puts a price on. Changing this list, or the inputs, needs new shipped weights and a new format."""

SIZES: list[int] = []
"""For each price, roughly the amount that it is usually multiplied by."""


def _prices(*sizes: int) -> range:
    SIZES.extend(sizes)
    return range(len(SIZES) - len(sizes), len(SIZES))


SERVICE, SECOND_BOX, THIRD_BOX, PAID_IN_ONE, PAID_IN_TWO, ANOTHER_BEGUN = _prices(1, 1, 1, 4, 4, 1)
SERVICE_PIP, THIRD_BOX_PIP = _prices(4, 4)
CHAPEL, GUEST, CHAPEL_ROW, GUEST_FOR_ROW, SIDE_FULL, MATCHED_GUEST = _prices(1, 4, 1, 4, 1, 4)
PARTY, LAST_CIRCLE, TWO_CIRCLES, THREE_CIRCLES = _prices(1, 1, 1, 1)
MONEY, DOLLAR, MONEY_ROW, NEW_REROLL, ENDS_AHEAD = _prices(1, 4, 1, 1, 1)
LEVEL, AHEAD, MARGIN, NOT_LAST = _prices(4, 4, 16, 4)
"""On the face-up card."""
SERVICE_LEAD, SERVICE_MARGIN, OTHER_LEAD = _prices(8, 16, 8)
"""On the cards to come."""
CARD_GOAL, OBJECTIVES = _prices(16, 16)
FOR_USES = len(SIZES)
"""The last die needs only the prices so far."""
PIP_TAKEN, GREEN_PIP_TAKEN, PIP_LEFT, GREEN_PIP_LEFT, ONLY_DIE, PINK_DIE = _prices(4, 4, 4, 4, 1, 1)
BEST_LEFT, CARD_DIE_TAKEN, RIVALS_SERVICE, GREEN_DIE = _prices(16, 16, 1, 1)
REROLL, MEAN_FACE, SPREAD, SPARE_REROLL, GREEN_REROLL, NUDGE = _prices(1, 16, 16, 1, 1, 1)
PRICES = len(SIZES)

FIRST_GUESSES = {CARD_GOAL: 0.4, OBJECTIVES: 0.4, NUDGE: -1.5}
"""In logits for each unit of amount. The default rules have none of these, so the shipped weights never learn them."""

MOST_TOPICS = 96
TOPICS = ("common sense", "dollars", "hearts", "hearts when ahead")
"""Rules with actions or a market have these prices too, and then one for each action and each card on sale."""
COMMON_SENSE, DOLLARS, HEARTS, HEARTS_AHEAD, SHARED_TOPICS = range(len(TOPICS) + 1)
