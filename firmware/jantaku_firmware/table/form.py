"""A result being keyed in. It knows what each key types, and nothing of what the numbers mean."""

from jantaku_firmware.table.keys import Key
from jantaku_protocol.codec import Claim, Form, FormKind
from jantaku_protocol.conventions import NO_SIDE

# A winner's fields, in the order that NEXT takes them.
VALUE, FU, CHIPS, LIABLE = 0, 1, 2, 3
_LARGEST = (999, 255, 255)
_MOST_YAKUMAN = 9
_OPENERS = {
    Key.DRAW: FormKind.DRAW,
    Key.ABORT: FormKind.ABORT,
    Key.CHOMBO: FormKind.CHOMBO,
    Key.FOUL: FormKind.FOUL,
}


def side_named(side: int, key: int) -> int:
    """The side that a key points at when pressed at `side`. NO_SIDE unless it is a seat key."""
    return (side + key - Key.SELF) % 4 if Key.SELF <= key <= Key.LEFT else NO_SIDE


def open_form(side: int, key: int, points: bool) -> "OpenForm | None":
    """The form that this key opens, if it opens one."""
    named = side_named(side, key)
    if named != NO_SIDE:
        form = OpenForm(FormKind.WIN, NO_SIDE if named == side else named, side, points)
        form.winners[side] = Winner()
        return form
    if key in _OPENERS:
        return OpenForm(_OPENERS[key], side if key == Key.ABORT else NO_SIDE, side, points)
    return None


class Winner:
    """What one side has typed for its win."""

    def __init__(self) -> None:
        self.field = VALUE
        # By field, as typed.
        self.numbers = [0, 0, 0, 0]
        self.yakuman = 0
        self.liable = NO_SIDE

    def press(self, side: int, key: int, points: bool) -> None:
        field = self.field
        if key == Key.NEXT:
            self.field = CHIPS if points and field == VALUE else (field + 1) % 4
        elif key == Key.YAKUMAN:
            self.yakuman = min(self.yakuman + 1, _MOST_YAKUMAN)
        elif field == LIABLE:
            if key <= 9:
                self.numbers[LIABLE] = key
            elif side_named(side, key) != NO_SIDE:
                self.liable = side_named(side, key)
        elif key <= 9 and self.numbers[field] * 10 + key <= _LARGEST[field]:
            self.numbers[field] = self.numbers[field] * 10 + key

    def clear(self) -> bool:
        """Empties the current field. False when it was empty."""
        before = self.claim()
        self.numbers[self.field] = 0
        if self.field == VALUE:
            self.yakuman = 0
        elif self.field == LIABLE:
            self.liable = NO_SIDE
        return self.claim() != before

    def claim(self) -> Claim:
        value, fu, chips, liable_for = self.numbers
        return Claim(
            value, fu * 10 if fu < 10 else fu, self.yakuman, chips, self.liable, liable_for
        )


class OpenForm:
    def __init__(self, kind: int, target: int, typist: int, points: bool) -> None:
        self.kind = kind
        self.target = target
        self.points = points
        self.winners: dict[int, Winner] = {}
        # The winner who typed last, whose fields the other sides see.
        self.typist = typist
        self.tenpai = 0
        self.nagashi = 0
        self.marking_nagashi = False
        self.number = 0

    def lacks_offender(self) -> bool:
        return self.target == NO_SIDE and self.kind in (FormKind.CHOMBO, FormKind.FOUL)

    def press(self, side: int, key: int) -> None:
        """Any key but OK and BACK. One that means nothing here changes nothing."""
        named = side_named(side, key)
        if self.kind == FormKind.WIN:
            self._press_in_win(side, key, named)
        elif self.kind == FormKind.DRAW:
            self._press_in_draw(key, named)
        elif named != NO_SIDE:
            self.target = named
        elif key <= 9 and self.kind == FormKind.ABORT:
            self.number = key
        elif key <= 9 and self.kind == FormKind.FOUL and self.number < 10:
            self.number = self.number * 10 + key
        elif key <= 9 and self.kind == FormKind.CHOMBO:
            # A seat key and then a digit is a win, typed into a form that was opened by mistake.
            self.target = NO_SIDE

    def clear(self, side: int) -> bool:
        """Empties the field that this side types into. False when it held nothing."""
        if self.kind == FormKind.WIN:
            return side in self.winners and self.winners[side].clear()
        if self.kind != FormKind.DRAW:
            held, self.number = self.number, 0
        elif self.marking_nagashi:
            held, self.nagashi = self.nagashi, 0
        else:
            held, self.tenpai = self.tenpai, 0
        return held != 0

    def contents(self) -> Form:
        marked = self.tenpai | sum([1 << side for side in self.winners])
        claims = [(self.winners.get(side) or Winner()).claim() for side in range(4)]
        return Form(self.kind, self.target, marked, self.nagashi, self.number, claims)

    def _press_in_win(self, side: int, key: int, named: int) -> None:
        if side in self.winners:
            self.winners[side].press(side, key, self.points)
        elif named == self.target and named not in (side, NO_SIDE):
            self.winners[side] = Winner()
        else:
            return
        self.typist = side

    def _press_in_draw(self, key: int, named: int) -> None:
        if key == Key.NEXT:
            self.marking_nagashi = not self.marking_nagashi
        elif named != NO_SIDE and self.marking_nagashi:
            self.nagashi ^= 1 << named
        elif named != NO_SIDE:
            self.tenpai ^= 1 << named
