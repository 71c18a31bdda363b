"""What staff can do with the keys alone: STAFF, a digit, and OK."""

from jantaku_firmware.table.form import side_named
from jantaku_firmware.table.keys import Key
from jantaku_firmware.table.service.screen import write
from jantaku_protocol import codec
from jantaku_protocol.codec import Mode, PanelSetup, Plan
from jantaku_protocol.conventions import NO_SIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jantaku_firmware.table.controller import Controller

CLEAR, BRING_UP, THREE, FOUR, TEST = range(1, 6)

_ITEMS = ("1 CLEAr", "2 ALL UP", "3 3P", "4 4P", "5 tE5t")
_PATIENCE_MS = 30_000


class StaffMenu:
    MODE = Mode.MENU

    def __init__(self, controller: "Controller") -> None:
        self._controller = controller
        self._left_ms = _PATIENCE_MS
        self._chosen = 0
        seated = controller.panel.standing.setup.seated
        self._present = ([side for side in range(4) if not seated >> side & 1] + [NO_SIDE])[0]
        self._empty = min(self._present, 3)
        write(controller.board, _ITEMS + (_seating(self._present),))

    def step(self, elapsed_ms: int) -> bool:
        self._left_ms -= elapsed_ms
        return self._left_ms > 0

    def press(self, side: int, key: int) -> None:
        """A key that means nothing here closes the menu, so it never stands in a player's way."""
        self._left_ms = _PATIENCE_MS
        if CLEAR <= key <= TEST:
            self._chosen = key
        elif self._chosen == THREE and side_named(side, key) != NO_SIDE:
            self._empty = side_named(side, key)
        else:
            self._left_ms = 0
            if key == Key.OK:
                self._act()
            elif key == Key.WALLS:
                self._controller.press_walls()
            return
        line = _seating(self._empty) if self._chosen == THREE else _ITEMS[self._chosen - 1][2:]
        write(self._controller.board, (_ITEMS[self._chosen - 1], "", "", "", "", line))

    def _act(self) -> None:
        controller = self._controller
        if self._chosen == CLEAR:
            if controller.dealing.fault.code:
                controller.dealing.reset()
        elif self._chosen == BRING_UP:
            controller.dealing.bring_up()
        elif self._chosen == TEST:
            from jantaku_firmware.table.service.self_test import SelfTest

            controller.service = SelfTest(controller)
        elif self._chosen:
            self._reseat(self._empty if self._chosen == THREE else NO_SIDE)

    def _reseat(self, empty: int) -> None:
        if empty == self._present:
            return
        controller = self._controller
        seatings = controller.settings.read(codec.Seatings.CODE)
        if isinstance(seatings, codec.Seatings):
            plan, setup = codec.decode(seatings.plans[empty]), codec.decode(seatings.setups[empty])
        else:
            plan, setup = _without_a_host(empty, controller.panel.standing.setup)
        # The entry goes first: after a power cut here, a host finishes the switch.
        controller.record(codec.Reseated(empty))
        controller.adopt(plan, setup)


def _seating(empty: int) -> str:
    return "4P" if empty == NO_SIDE else "3P no " + str(empty + 1)


def _without_a_host(empty: int, setup: PanelSetup) -> "tuple[codec.Message, codec.Message]":
    """136 tiles and 25,000 each, or 108 and 35,000."""
    if empty == NO_SIDE:
        plan, total = Plan((13, 13, 13, 13), (22, 22, 20, 20), 3, 14), 100_000
    else:
        hands, walls = [13, 13, 13], [24, 23, 22]
        hands.insert(empty, 0)
        walls.insert(empty, 0)
        plan, total = Plan(tuple(hands), tuple(walls), 5, 14), 105_000
    return plan, PanelSetup(15 & ~(1 << empty), False, setup.sticks, total, setup.trays)
