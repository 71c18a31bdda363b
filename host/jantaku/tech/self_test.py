"""Tries each part of a table with the technician's help, and names the connector of what fails."""

from collections.abc import Iterable
from typing import NamedTuple

from jantaku.language import SIDE_NUMBERS, Words, side_name
from jantaku.store.fittings import Calibration
from jantaku.tech import calibration, wiring
from jantaku.tech.connectors import DISPLAY, INPUTS, INTERLOCK, OUTPUTS, PANEL, Wire
from jantaku.tech.dialogue import ITEM, Dialogue
from jantaku.tech.parts import Part
from jantaku.tech.wiring import is_on, named

_TONE_HERTZ = 1047
_LISTED = 4


class _Jog(NamedTuple):
    """With no sensor that it `reaches`, the technician says whether it moved."""

    drive: str
    ms: int = 400
    reaches: str | None = None
    leaves: str | None = None


_CENTRE_JOGS = (
    _Jog("HOPPER_UP", 1000, "HOPPER_OPEN", "HOPPER_CLOSED"),
    _Jog("HOPPER_DOWN", 1000, "HOPPER_CLOSED", "HOPPER_OPEN"),
    _Jog("GATE"),
    _Jog("TURNTABLE_FORWARD", 600, "TURNTABLE_TURNING"),
    _Jog("TURNTABLE_REVERSE"),
)
# The trap comes after the belt has emptied the pocket, and before whatever needs empty racks.
_SIDE_JOGS = (
    *map(
        _Jog, ("BELT_FORWARD", "BELT_REVERSE", "DUMP", "TO_HAND", "TO_BOWL", "TURN_OVER", "SHIFT")
    ),
    _Jog("CRANK", 700, "CRANK_HOME"),
    _Jog("LIFT_DOWN", 1100, "LIFT_BOTTOM", "LIFT_TOP"),
    _Jog("PUSHER_FORWARD", 800, "PUSHER_OUT", "PUSHER_HOME"),
    _Jog("PUSHER_BACK", 800, "PUSHER_HOME", "PUSHER_OUT"),
    _Jog("LIFT_UP", 1100, "LIFT_TOP", "LIFT_BOTTOM"),
)
_WORKED_BY_MOTORS = {jog.reaches for jog in _CENTRE_JOGS + _SIDE_JOGS}

_WHICH_SIDES = Words(
    "{question}あればその席の番号（1〜4）を入力し、なければそのまま Enter を押してください。",
    "{question} Type the numbers of those sides (1 to 4), or just press Enter if there is none.",
)
_ANY_DARK = Words(
    "すべての桁とランプを点灯しました。消えている所はありますか。",
    "Every digit and lamp is lit. Is anything dark?",
)
_ANY_LIT = Words(
    "すべて消灯しました。点いたままの所はありますか。", "All are dark now. Is anything still lit?"
)
_HEARD = Words("音は鳴っていますか。[y/n]", "Do you hear a tone? [y/n]")
_SOUNDER = Words(
    "基板のブザー（音量が 0 でないかも確認）", "The sounder, on the board (or the volume is 0)"
)
_DISPLAY = Words("{pin}（{side}、表示器）", "{pin} ({side}, displays)")
_PRESS_KEYS = Words(
    "{side}のキーをすべて押し、リーチ棒を置いて取ってください。"
    "反応しないものが残ったら Enter を押します。",
    "{side}: press every key, and lay a stick in the riichi slot and take it out. "
    "If some never answer, press Enter.",
)
_WORK_SENSORS = Words(
    "天板を開け、次のセンサーを牌か指で1つずつ反応させてください。"
    "反応しないものが残ったら Enter を押します。",
    "Open the top, and work each of these sensors with a tile or a finger. "
    "If some never answer, press Enter.",
)
_LEFT = Words("  残り{count}: {pins}", "  {count} left: {pins}")
_CLEAR_TOP = Words(
    "天板を閉じ、卓上の牌をすべて片付け、卓から手を離して Enter を押してください。",
    "Close the top, take every tile off it, keep all hands clear, and press Enter.",
)
_HOLD = Words(
    "{drive}: 「開閉」を押し続け、止まったら離してください。Enter で飛ばします。",
    "{drive}: hold WALLS until it stops. Enter skips it.",
)
_MOVED = Words("  動きましたか。[y/n]", "  Did it move? [y/n]")
_NO_MOTOR = Words(
    f"{INTERLOCK}（どのモーターも動きません。非常停止ボタンと 24 V を確認）",
    f"{INTERLOCK} (no motor ran: check the stop button and the 24 V supply)",
)


class SelfTest:
    def __init__(self, dialogue: Dialogue, sides: list[int], centre: bool) -> None:
        self._dialogue, self._sides = dialogue, sides
        self._places: list[int | None] = [*[None] * centre, *sides]
        self.failed: list[str] = []
        self.untried: list[str] = []

    def run(self, part: Part) -> None:
        {
            Part.DISPLAYS: self._displays,
            Part.KEYS: self._keys,
            Part.TRAYS: self._trays,
            Part.SENSORS: self._sensors,
            Part.MOTORS: self._motors,
        }[part]()

    def _displays(self) -> None:
        dialogue, sides = self._dialogue, set()
        for fill, question in ((0xFF, _ANY_DARK), (0, _ANY_LIT)):
            dialogue.show(fill=fill)
            while (answer := dialogue.ask(_WHICH_SIDES, question=question)).strip("1234 ,、"):
                pass
            sides |= {SIDE_NUMBERS.index(int(digit)) for digit in answer if digit.isdigit()}
        # The chain runs through each side to the next, so one fault darkens those after it too.
        for side in sorted(side for side in sides if side - 1 not in sides):
            self.failed.append(
                _DISPLAY.say(dialogue.language, pin=DISPLAY[side], side=side_name(side))
            )
        dialogue.show(hertz=_TONE_HERTZ)
        if not dialogue.confirm(_HEARD):
            self.failed.append(_SOUNDER.say(dialogue.language))

    def _keys(self) -> None:
        for side in self._sides:
            self._dialogue.show(PANEL[side])
            self._dialogue.prompt(_PRESS_KEYS, side=side_name(side))
            self._await_changes(n for n, wire in INPUTS.items() if wire.connector == PANEL[side])

    def _trays(self) -> None:
        measured = calibration.measure(self._dialogue, self._sides, 1, Calibration())
        self._fail(wiring.TRAYS[at] for at in measured.failed)

    def _sensors(self) -> None:
        numbers = [
            number
            for number, wire in INPUTS.items()
            if wire.side in self._places
            and wire.connector not in PANEL
            and wire.name not in _WORKED_BY_MOTORS
        ]
        self._dialogue.show()
        self._dialogue.prompt(_WORK_SENSORS)
        for number in numbers:
            self._dialogue.say(ITEM, text=self._name(INPUTS[number]))
        self._await_changes(numbers)

    def _await_changes(self, numbers: Iterable[int]) -> None:
        left = set(numbers)
        for signals in self._dialogue.looks():
            if changed := {number for number in left if is_on(signals.changed, number)}:
                left -= changed
                if not left:
                    return
                pins = [wiring.pin(INPUTS[number]) for number in sorted(left)]
                pins[_LISTED:] = ["..."] * (len(pins) > _LISTED)
                self._dialogue.say(_LEFT, count=len(left), pins=" ".join(pins))
        self._fail(INPUTS[number] for number in sorted(left))

    def _motors(self) -> None:
        self._dialogue.show()
        self._dialogue.ask(_CLEAR_TOP)
        moved = [
            self._try(jog, place)
            for place in self._places
            for jog in (_CENTRE_JOGS if place is None else _SIDE_JOGS)
        ]
        if False in moved and True not in moved:
            self.failed.insert(0, _NO_MOTOR.say(self._dialogue.language))

    def _try(self, jog: _Jog, side: int | None) -> bool | None:
        """Whether it moved. None if it was not tried."""
        drive = OUTPUTS[named(jog.drive, side)]
        sensors = [named(name, side) for name in (jog.reaches, jog.leaves) if name]
        held = self._hold(named(jog.drive, side), jog.ms, sensors)
        if held is not None:
            changed, ends = held
            # At the end already: the way there has failed, so nothing is known of the way back.
            if changed or not jog.leaves or ends != [True, False]:
                moved = changed or (not jog.leaves and self._dialogue.confirm(_MOVED))
                if not moved:
                    self._fail([drive])
                elif jog.leaves:
                    wrong = zip(sensors, (not ends[0], ends[1]), strict=True)
                    self._fail(INPUTS[number] for number, is_wrong in wrong if is_wrong)
                elif not changed:
                    self._fail(INPUTS[number] for number in sensors)
                return moved
        self.untried.append(self._name(drive))
        return None

    def _hold(self, output: int, ms: int, sensors: list[int]) -> tuple[bool, list[bool]] | None:
        """Whether any of the sensors changed, and how each ends. None if it was skipped."""
        dialogue, changed = self._dialogue, False
        dialogue.show(wiring.pin(OUTPUTS[output]), output)
        dialogue.prompt(_HOLD, drive=self._name(OUTPUTS[output]))
        try:
            for signals in dialogue.looks():
                changed |= any(is_on(signals.changed, number) for number in sensors)
                if signals.driven_ms >= ms:
                    return changed, [is_on(signals.inputs, number) for number in sensors]
        finally:
            dialogue.show()
        return None

    def _fail(self, wires: Iterable[Wire]) -> None:
        self.failed += [name for name in map(self._name, wires) if name not in self.failed]

    def _name(self, wire: Wire) -> str:
        return wiring.describe(wire, self._dialogue.language)
