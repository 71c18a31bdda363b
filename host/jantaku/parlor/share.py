"""How many of one table's entries a turn takes, so that a backlog holds up no other table."""

from collections.abc import Sequence

from jantaku.link.conversation import Conversation
from jantaku_protocol.conventions import ENTRIES_AHEAD

LEAST_SHARE = 4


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
        fair = max(ENTRIES_AHEAD // len(waiting), LEAST_SHARE)
        self._entries = min(fair, self._entries + LEAST_SHARE)
        return self._entries
