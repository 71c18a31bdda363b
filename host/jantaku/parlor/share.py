"""How many of one table's entries a turn takes, so that a backlog holds up no other table."""

from collections.abc import Sequence

from jantaku.link.conversation import Conversation
from jantaku_protocol.conventions import ENTRIES_AHEAD

LEAST_SHARE = 4
# By how many tables have entries waiting, from one.
_SHARES = (ENTRIES_AHEAD, ENTRIES_AHEAD, 12, 8, 6, LEAST_SHARE)


class Share:
    """It shrinks at once as more tables wait, and grows back slowly.

    On a busy floor, a backlog often has one turn to itself while others' bytes are on their way.
    """

    def __init__(self) -> None:
        self._entries = ENTRIES_AHEAD

    def among(self, conversations: Sequence[Conversation], *, patient: bool) -> int:
        """If `patient`, a backlog alone is given none until it can fill a commit."""
        waiting = [each for each in conversations if each.entries]
        if not waiting or (patient and len(waiting) == 1 and waiting[0].more_coming):
            return 0
        fair = _SHARES[min(len(waiting), len(_SHARES)) - 1]
        self._entries = min(fair, self._entries + LEAST_SHARE)
        return self._entries
