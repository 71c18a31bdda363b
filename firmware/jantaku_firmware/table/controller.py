"""The scan: read every input, advance each part a little, write every output.

A scan allocates only when it has a key, a message, a connection, a journal entry or the end of a
build to deal with, or while staff or a technician have the table.
"""

from jantaku_firmware.table import last_words
from jantaku_firmware.table.clock import Clock
from jantaku_firmware.table.conversation import SETTINGS, Conversation
from jantaku_firmware.table.dealing.sequencer import Dealing
from jantaku_firmware.table.fram import Fram
from jantaku_firmware.table.journal import Journal
from jantaku_firmware.table.keys import Key
from jantaku_firmware.table.panel import Panel
from jantaku_firmware.table.settings import Settings
from jantaku_firmware.table.signals import INPUT_BYTES
from jantaku_firmware.table.switches import Switches
from jantaku_firmware.table.wear import WearCounter
from jantaku_protocol import codec
from jantaku_protocol.codec import BootCause, Message, Mode, Stage
from jantaku_protocol.conventions import NO_SIGNAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jantaku_firmware.table.board import Board
    from jantaku_firmware.table.service.probing import Probing
    from jantaku_firmware.table.service.self_test import SelfTest
    from jantaku_firmware.table.service.staff_menu import StaffMenu

# How long after the last other entry each Rested is due. 0 is never.
_FIRST_REST_S = 3
_NEXT_REST_S = {3: 30, 30: 0}
_BUILDS_TO_REPORT = 50


class Controller:
    """`service` has the keys and displays in place of `panel`, while there is one."""

    def __init__(self, board: "Board") -> None:
        self.board = board
        self.service: StaffMenu | SelfTest | Probing | None = None
        self._clock = Clock()
        self._now_ms = self._quiet_ms = self._rest_s = self._lights = 0
        self._was_ready = False
        fram = Fram(board.memory, board.random_below)
        self._journal = Journal(fram)
        self.settings = Settings(fram)
        self._record_start(fram)
        self.dealing = Dealing(board.inputs, board.outputs, board.random_below, self.record)
        self.panel = Panel(board, self.dealing, self.record)
        self._switches = Switches(board.inputs, self._press, self._slot_changed)
        self._wear = WearCounter(board.inputs, board.outputs)
        self._conversation = Conversation(
            board, self._journal, self._clock, self.panel, self.dealing, self.adopt, self._answer
        )
        for kind in SETTINGS + (codec.Wear,):
            if stored := self.settings.read(kind.CODE):
                self._apply(stored)

    @property
    def connected(self) -> bool:
        """A Show has arrived on this connection."""
        return self.panel.standing.show is not None

    @property
    def awaits_host(self) -> bool:
        """The host owes a Show that takes in the newest entry, or a Preview."""
        show = self.panel.standing.show
        return show is not None and (
            show.answers < self._journal.last or self.panel.drafting.awaits_preview
        )

    def scan(self, now_ms: int, link_ms: int) -> None:
        """`link_ms` feeds only the link's timers. On a chip, both are the same clock."""
        board, panel, conversation = self.board, self.panel, self._conversation
        board.mark(Stage.INPUTS)
        trays_are_new = board.read()
        board.mark(Stage.PANEL)
        self._now_ms = now_ms
        elapsed_ms = self._clock.advance(now_ms)
        self._rest(elapsed_ms)
        panel.step(elapsed_ms)
        self._switches.step(now_ms)
        if self.service and not self.service.step(elapsed_ms):
            self.service = None
            panel.staff_came()
        board.mark(Stage.DEALING)
        in_play = not self.service or self.service.MODE != Mode.PROBED
        if in_play:
            self.dealing.step(self._now_ms)
            self._wear.step(elapsed_ms)
        board.mark(Stage.OUTPUTS)
        # The outputs go out before the slower work, which must never delay a stop.
        board.write()
        self._keep_house()
        if trays_are_new and in_play:
            panel.sticks.sample(board.tray_readings)
        board.mark(Stage.LINK)
        conversation.listen(link_ms)
        if not self.service:
            panel.draw(not conversation.link.up)
        conversation.speak(link_ms)
        board.mark(Stage.NONE)

    def tend(self, now_ms: int) -> None:
        """The urgent part of a scan alone, for a pause in the rest. It never allocates."""
        self._now_ms = now_ms
        self.board.sense()
        if self.service and self.service.MODE == Mode.PROBED:
            self.service.drive(0)  # type: ignore[union-attr]
        else:
            self.dealing.move(now_ms)
        self.board.drive()
        self._switches.look(now_ms)

    def press_walls(self) -> None:
        self.dealing.press(self._now_ms)

    def record(self, happening: Message) -> None:
        self._journal.append(self._clock.uptime_ds, codec.encode(happening))
        self._quiet_ms, self._rest_s = 0, _FIRST_REST_S

    def adopt(self, *settings: Message) -> bool:
        for setting in settings:
            if not self._apply(setting):
                return False
        self.settings.store(*[codec.encode(setting) for setting in settings])
        return True

    def _record_start(self, fram: Fram) -> None:
        board, error = self.board, last_words.read(fram)
        cause = BootCause.WATCHDOG if board.restarted_by_watchdog else BootCause.POWER
        cause = BootCause.UPDATE if board.slots.on_trial else cause
        self.record(codec.Booted(cause))
        if error or cause == BootCause.WATCHDOG:
            self.record(codec.Crashed(board.last_stage, error))
        if error:
            last_words.erase(fram)

    def _press(self, side: int, key: int) -> None:
        if self.service:
            self.service.press(side, key)
        elif key == Key.WALLS:
            self.press_walls()
        elif key == Key.STAFF:
            from jantaku_firmware.table.service.staff_menu import StaffMenu

            self.panel.staff_came()
            self.service = StaffMenu(self)
        else:
            self.panel.press(side, key)

    def _slot_changed(self, side: int, filled: bool) -> None:
        if self.service and self.service.MODE == Mode.PROBED:
            self.service.slot_changed(side, filled)  # type: ignore[union-attr]
        else:
            self.panel.sticks.slot_changed(side, filled)

    def _rest(self, elapsed_ms: int) -> None:
        if not self._rest_s:
            return
        self._quiet_ms += elapsed_ms
        if self._quiet_ms >= 1000 * self._rest_s:
            self._journal.append(self._clock.uptime_ds, codec.encode(codec.Rested(self._rest_s)))
            self._rest_s = _NEXT_REST_S[self._rest_s]

    def _keep_house(self) -> None:
        dealing = self.dealing
        run = self._clock.uptime_ds // 5 & 1
        lights = run | self._conversation.link.up << 1 | (dealing.fault.code != 0) << 2
        if lights != self._lights:
            self._lights = lights
            self.board.light(run, lights & 2, lights & 4)
        if dealing.ready != self._was_ready:
            self._was_ready = dealing.ready
            if dealing.ready:
                self._note_wear(self._wear.built(dealing.status().built))

    def _note_wear(self, wear: codec.Wear) -> None:
        self.adopt(wear)
        if wear.builds % _BUILDS_TO_REPORT == 0:
            # Like a rest, it is nothing that anybody did.
            worn = codec.Worn(*[getattr(wear, name) for name in wear.NAMES])
            self._journal.append(self._clock.uptime_ds, codec.encode(worn))

    def _apply(self, setting: Message) -> bool:
        if isinstance(setting, codec.Plan):
            # It would start a build under the probe.
            if self.service and self.service.MODE == Mode.PROBED:
                self.dealing.reset()
            return self.dealing.set_plan(setting)
        if isinstance(setting, codec.PanelSetup) and setting.seated:
            self.panel.set_up(setting)
        elif isinstance(setting, codec.TrayCalibration):
            self.panel.sticks.calibrate(setting)
        elif isinstance(setting, codec.Tuning):
            self.board.adjust(setting.brightness, setting.volume)
            self.panel.tune(setting)
        elif isinstance(setting, codec.Timings):
            self.dealing.set_timings(setting)
        elif isinstance(setting, codec.Wear):
            self._wear.wear = setting
        else:
            return isinstance(setting, codec.Seatings)
        return True

    def _answer(self, query: Message) -> Message:
        if isinstance(query, codec.WearAsk):
            return self._wear.wear
        board, none = self.board, bytes(INPUT_BYTES)
        inputs, outputs = bytes(board.inputs), bytes(board.outputs)
        signals = codec.Signals(Mode.PLAY, inputs, outputs, board.tray_readings, none, 0, NO_SIGNAL)
        if isinstance(query, codec.Probe):
            from jantaku_firmware.table.service.probing import Probing

            if not isinstance(self.service, Probing) and not any(outputs):
                self.service = Probing(self)
            if isinstance(self.service, Probing):
                self.service.take(query, signals)
        if self.service:
            signals.mode = self.service.MODE
        return signals
