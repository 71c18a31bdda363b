"""Which journal entry goes to the host next, on one connection."""

from jantaku_firmware.table.journal import Journal
from jantaku_protocol.codec import Entry
from jantaku_protocol.conventions import ENTRIES_AHEAD


class Feed:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        # Nothing is sent until the host has said where it stands.
        self._sent = self._limit = 0

    def commit(self, sequence: int) -> bool:
        """False for an entry that was never written: the host has another journal in mind."""
        if sequence > self._journal.last:
            return False
        self._sent = max(self._sent, sequence)
        self._limit = max(sequence, self._journal.first - 1) + ENTRIES_AHEAD
        return True

    def next_entry(self) -> Entry | None:
        if self._sent >= self._limit or self._sent >= self._journal.last:
            return None
        found = self._journal.read_after(self._sent)
        if found is None:
            self._sent = self._journal.last
            return None
        self._sent = found[0]
        return Entry(*found)
