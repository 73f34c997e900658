"""How readily the default learner believes that it has heard a known word at all.

Like a listener who shifts a criterion with the base rate, it counts the recent utterances that
clearly had no known word, and the others. With o the odds of the first kind, which begin at 0.1,
an utterance with no known word has the prior weight

    doubt = min(10 · caution · o³, MOST_DOUBT)

The counting uses a fixed, lenient doubt of its own, so that doubt cannot feed on itself. With few
voices to go by, a stranger's words may well fit poorly, so it allows for that.
"""

import numpy as np

from stores.base import Shelf

AT_FIRST = np.array([0.2, 2.0])  # the two counts, before it has heard anything
REMEMBERED = 0.98  # of each count, from one utterance to the next
COUNTING_DOUBT = 0.1
MOST_DOUBT = 40.0
ENOUGH_VOICES = 30


def doubt(shelf: Shelf, caution: float) -> float:
    without, with_one = AT_FIRST + shelf.get("utterances", 0)
    return float(min(10 * caution * (without / with_one) ** 3, MOST_DOUBT))


def allowance(voices: int) -> float:
    """What doubt is multiplied by for a stranger, when it knows this many voices."""
    return min(max(voices / ENOUGH_VOICES, 0.5), 1) ** 2


def count(shelf: Shelf, none: float) -> None:
    """`none` is the probability, at `COUNTING_DOUBT`, that an utterance had no known word."""
    counts = shelf.need("utterances", (2,), float)
    counts[:] = REMEMBERED * counts + (none, 1 - none)
