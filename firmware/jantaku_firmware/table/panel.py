"""The four panels as one: what each key does, and what the host's messages change."""

from jantaku_firmware.table import chimes
from jantaku_firmware.table.chip_entry import ChipEntry
from jantaku_firmware.table.displays import Displays
from jantaku_firmware.table.drafting import Drafting
from jantaku_firmware.table.form import OpenForm, open_form, side_named
from jantaku_firmware.table.keys import Key
from jantaku_firmware.table.question import Question
from jantaku_firmware.table.roulette import Roulette
from jantaku_firmware.table.standing import Standing
from jantaku_firmware.table.sticks import Sticks
from jantaku_protocol import codec
from jantaku_protocol.codec import Button, Chime, PanelSetup
from jantaku_protocol.conventions import NO_SIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jantaku_firmware.table.board import Board
    from jantaku_firmware.table.dealing.sequencer import Dealing

# Until a host has said otherwise.
_FIRST_SETUP = PanelSetup(0b1111, False, (10000, 5000, 1000, 500, 100, -10000), 100_000, True)

_CALL_AGAIN_MS = 20_000

_BUTTONS = {
    Key.ACCEPT: Button.ACCEPT,
    Key.OPEN_RIICHI: Button.OPEN_RIICHI,
    Key.SERVICE_RIICHI: Button.SERVICE_RIICHI,
    Key.HONBA: Button.HONBA,
    Key.UNDO: Button.UNDO,
    Key.LAST_GAME: Button.LAST_GAME,
    Key.OK: Button.OK,
    Key.DEALER: Button.DEALER,
    Key.CALL: Button.CALL,
}
_TUNES = {Chime.BOOKED: chimes.BOOKED, Chime.WRONG: chimes.WRONG, Chime.GAME_OVER: chimes.GAME_OVER}


class Panel:
    def __init__(
        self, board: "Board", dealing: "Dealing", record: "Callable[[codec.Message], None]"
    ) -> None:
        self._dealing = dealing
        self._record = record
        self.sticks = Sticks(_FIRST_SETUP, record)
        self.standing = Standing(_FIRST_SETUP, self.sticks)
        self.drafting = Drafting()
        self._chips = ChipEntry(record)
        self._displays = Displays(board, self.standing, self.drafting, self._chips)
        self._chimes = chimes.Chimes(board)
        self._roulette = Roulette(board.random_below)
        self._question = Question()
        self._chimed = -1
        self._raises = dealing.raises
        self._sticks_revision = 0
        self._call_ms = 0

    def step(self, elapsed_ms: int) -> None:
        """Runs the timers. It comes before this scan's keys and messages, which restart them."""
        self.sticks.step(elapsed_ms)
        self._displays.step(elapsed_ms)
        self._chimes.step(elapsed_ms)
        if self._displays.calling:
            self._call_ms += elapsed_ms
            if self._call_ms >= _CALL_AGAIN_MS:
                self._call()
        if self._question.id:
            self._question.step(elapsed_ms, self.drafting.form is not None)
        if self.drafting.form and self.drafting.step(elapsed_ms):
            self._displays.stale = True
        if self._chips.waiting and self._chips.step(elapsed_ms):
            self._displays.stale = True
        if self._roulette.hops_left and self._roulette.step(elapsed_ms):
            self._record(codec.RouletteStopped(self._roulette.side))
            self.standing.dealer_drawn(self._roulette.side)
            self._displays.stale = True

    def draw(self, no_host: bool) -> None:
        dealing, standing, displays = self._dealing, self.standing, self._displays
        if self.sticks.revision != self._sticks_revision and standing.local:
            self._sticks_revision = self.sticks.revision
            standing.refresh()
            displays.stale = True
        if dealing.raises != self._raises:
            self._raises = dealing.raises
            displays.prompt.start(dealing.raised, standing.setup.seated)
            displays.stale = True
        displays.watch_fault(dealing.fault, self._chimes)
        dealer = self._roulette.side if self._roulette.hops_left else standing.dealer
        displays.draw(dealer, dealing.ready, no_host, standing.local and self.sticks.wrong)

    def press(self, side: int, key: int) -> None:
        seated, named = self.standing.setup.seated, side_named(side, key)
        if not seated >> side & 1 or (named != NO_SIDE and not seated >> named & 1):
            return
        self._displays.stale = True
        if key == Key.DIFFERENCE:
            self._displays.toggle_difference(side)
        elif key in (Key.DEALER, Key.CALL):
            self._press_button(side, key)
        elif not self._chips.press(side, key):
            self._press_on_keypad(side, key)

    def _press_on_keypad(self, side: int, key: int) -> None:
        if self.drafting.form:
            self._press_in_form(self.drafting.form, side, key)
        elif key in (1, 2) and self._question.is_put_to(side):
            if self._question.answer():
                self._record(codec.Answered(side, self._question.id, key))
        elif key in _BUTTONS:
            self._press_button(side, key)
        elif key == Key.ROULETTE:
            self._roulette.spin(self.standing.setup.seated)
        elif key == Key.NEXT:
            self._chips.begin(side)
        elif form := open_form(side, key, self.standing.setup.points):
            self._displays.end_differences()
            self.drafting.edited(form)

    def set_up(self, setup: PanelSetup) -> None:
        before = self.standing.setup
        if setup == before:
            return
        if (setup.seated, setup.points) != (before.seated, before.points):
            self.drafting.close()
            self._roulette.cancel()
            self._chips.waiting = 0
        self.standing.setup = setup
        self.sticks.set_up(setup)
        self._displays.stale = True

    def tune(self, tuning: codec.Tuning) -> None:
        self._displays.difference_ms = 1000 * tuning.difference_s
        self._displays.prompt.shown_ms = 1000 * tuning.prompt_s
        self.drafting.patience_ms = 1000 * tuning.form_s

    def staff_came(self) -> None:
        """Ends a call. The faces are drawn afresh when the panel next has them."""
        self._displays.calling = 0
        self._displays.stale = True

    def take_show(self, show: codec.Show) -> None:
        self._displays.calling = 0
        before = self.standing.show
        if before is None or show.answers != before.answers:
            self.drafting.ask_again()
        if show.chime in _TUNES and show.answers != self._chimed:
            self._chimed = show.answers
            self._chimes.play(_TUNES[show.chime])
        self.standing.take(show)
        self._question.ask(show.question, show.asked)
        self._displays.clock.set(show.clock_s)
        self._displays.stale = True

    def take_preview(self, preview: codec.Preview) -> None:
        self.drafting.take_preview(preview, self.standing.ranks)
        self._displays.stale = True

    def lose_host(self) -> None:
        self.standing.lose_host()
        self.drafting.forget_preview()
        self._question.ask(0, 0)
        self._displays.clock.set(-1)
        self._displays.stale = True

    def _press_button(self, side: int, key: int) -> None:
        self._record(codec.Pressed(side, _BUTTONS[key]))
        if key == Key.DEALER:
            self.standing.dealer_pressed(side)
        elif key == Key.HONBA:
            self.standing.honba_pressed()
        elif key == Key.CALL:
            if self.standing.show is None:
                self._displays.calling ^= 1 << side
            if self.standing.show or self._displays.calling >> side & 1:
                self._call()

    def _call(self) -> None:
        self._call_ms = 0
        self._chimes.play(chimes.CALL)

    def _press_in_form(self, form: OpenForm, side: int, key: int) -> None:
        if key == Key.OK:
            if contents := self.drafting.confirm():
                self._record(codec.Declared(side, contents))
            else:
                self._chimes.play(chimes.REFUSED)
        elif key != Key.BACK:
            form.press(side, key)
            self.drafting.edited(form)
        elif form.clear(side):
            self.drafting.edited(form)
        else:
            self.drafting.close()
