"""The table's half of the talk with its host."""

import sys

from jantaku_firmware import VERSION
from jantaku_firmware.table.clock import Clock
from jantaku_firmware.table.feed import Feed
from jantaku_firmware.table.journal import Journal
from jantaku_firmware.table.panel import Panel
from jantaku_firmware.table.update import REQUESTS, Updater
from jantaku_protocol import codec, pacing
from jantaku_protocol.codec import Message, Refused, RefusedReason
from jantaku_protocol.face import FACE_BYTES
from jantaku_protocol.link import TABLE, WINDOW, Link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from jantaku_firmware.table.board import Board
    from jantaku_firmware.table.dealing.sequencer import Dealing

SETTINGS = (
    codec.Plan,
    codec.PanelSetup,
    codec.TrayCalibration,
    codec.Tuning,
    codec.Seatings,
    codec.Timings,
)
_QUERIES = (codec.Sense, codec.Probe, codec.WearAsk)


class Conversation:
    """While replies wait for room on the link, no further message is taken, so they stay few."""

    def __init__(
        self,
        board: "Board",
        journal: Journal,
        clock: Clock,
        panel: Panel,
        dealing: "Dealing",
        adopt: "Callable[[Message], bool]",
        answer: "Callable[[Message], Message]",
    ) -> None:
        self._board = board
        self._journal = journal
        self._clock = clock
        self._panel = panel
        self._dealing = dealing
        self._adopt = adopt
        self._answer = answer
        self._updater = Updater(board.slots, board.outputs)
        self.link = Link(TABLE, board.random_below(1 << 23))
        self._incoming = bytearray(256)
        # The link's count of connections, or 0 while there is none.
        self._connection = 0
        self._feed = Feed(journal)
        self._replies: list[Message] = []

    def listen(self, link_ms: int) -> None:
        link = self.link
        count = self._board.serial.read(self._incoming)
        if count:
            link.feed(self._incoming, count, link_ms)
        connection = link.connections if link.up else 0
        if connection != self._connection:
            self._connection = connection
            self._feed = Feed(self._journal)
            self._replies = []
            self._panel.lose_host()
        for _ in range(WINDOW):
            payload = None if self._replies else link.receive()
            if not payload:
                return
            self._hear(payload)
            if pacing.late():
                return

    def speak(self, link_ms: int) -> None:
        link = self.link
        for _ in range(WINDOW):
            message = self._next_message() if link.room() else None
            if message:
                link.send(codec.encode(message))
            if not link.transmit(self._board.serial, link_ms) or not message or pacing.late():
                return

    def _next_message(self) -> Message | None:
        if self._replies:
            return self._replies.pop(0)
        # Entries go before a draft, so that the host previews it against all that happened.
        message: Message | None = self._feed.next_entry()
        if message is None:
            drafting = self._panel.drafting
            message, drafting.unsent = drafting.unsent, None
        return message

    def _hear(self, payload: bytes) -> None:
        try:
            reason = self._act_on(codec.decode(payload))
        except codec.Unsupported:
            reason = RefusedReason.UNSUPPORTED
        except codec.Malformed:
            reason = RefusedReason.MALFORMED
        if reason is not None and payload[0] != Refused.CODE:
            self._replies.append(Refused(payload[0], reason))

    def _act_on(self, message: Message) -> int | None:
        """Returns why not, if it cannot."""
        if isinstance(message, codec.Show):
            self._panel.take_show(message)
        elif isinstance(message, codec.Preview):
            self._panel.take_preview(message)
        elif isinstance(message, codec.Committed):
            return None if self._feed.commit(message.sequence) else RefusedReason.IMPOSSIBLE
        elif isinstance(message, SETTINGS):
            if isinstance(message, codec.Seatings):
                _check_each(message.plans, codec.Plan.CODE)
                _check_each(message.setups, codec.PanelSetup.CODE)
            return None if self._adopt(message) else RefusedReason.IMPOSSIBLE
        elif isinstance(message, codec.Identify):
            self._identify()
        elif isinstance(message, codec.Look):
            self._look()
        elif isinstance(message, _QUERIES):
            self._replies.append(self._answer(message))
        elif isinstance(message, REQUESTS):
            self._replies.append(self._updater.answer(message))
        elif isinstance(message, Refused):
            if message.code == codec.Draft.CODE:
                self._panel.drafting.awaits_preview = False
        else:
            return RefusedReason.UNSUPPORTED
        return None

    def _identify(self) -> None:
        board, journal = self._board, self._journal
        self._replies += [
            codec.Identity(
                codec.PROTOCOL_VERSION, board.chip_id, VERSION, sys.implementation.name, board.name
            ),
            codec.JournalSpan(
                journal.epoch, journal.first, journal.last, journal.boot, self._clock.uptime_ds
            ),
        ]

    def _look(self) -> None:
        self._replies.append(self._dealing.status())
        for side in range(4):
            face = self._board.faces[side * FACE_BYTES : (side + 1) * FACE_BYTES]
            self._replies.append(codec.Face(side, bytes(face)))


def _check_each(messages: "Sequence[bytes]", code: int) -> None:
    for message in messages:
        if message[0] != code:
            raise codec.Malformed("another kind of message")
        codec.decode(message)
