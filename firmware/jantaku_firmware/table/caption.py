"""What one side's panel says: a message line, the lamps that explain it, and marked rows."""

from jantaku_firmware.table.form import CHIPS, FU, LIABLE, VALUE, OpenForm
from jantaku_firmware.table.segments import right, spell
from jantaku_protocol.codec import FormKind
from jantaku_protocol.conventions import NO_SIDE
from jantaku_protocol.face import Lamp

_KIND_LAMPS = {FormKind.ABORT: Lamp.ABORT, FormKind.CHOMBO: Lamp.CHOMBO, FormKind.FOUL: Lamp.FOUL}


class Caption:
    def __init__(self, text: str, lamps: int, marked: int) -> None:
        self.line = spell(text)
        self.lamps = lamps
        self.marked = marked


def form_caption(form: OpenForm, side: int) -> Caption:
    if form.kind == FormKind.WIN:
        return _win_caption(form, side)
    if form.kind != FormKind.DRAW:
        text = "" if form.kind == FormKind.CHOMBO else right(form.number or "-", 4)
        return Caption(text, 1 << _KIND_LAMPS[form.kind], 1 << form.target & 15)
    if form.marking_nagashi:
        return Caption("", 1 << Lamp.DRAW | 1 << Lamp.NAGASHI, form.nagashi)
    return Caption("", 1 << Lamp.DRAW, form.tenpai)


def _win_caption(form: OpenForm, side: int) -> Caption:
    winner = form.winners[side if side in form.winners else form.typist]
    field, claim = winner.field, winner.claim()
    field_lamps = (Lamp.POINTS if form.points else Lamp.HAN, Lamp.FU, Lamp.CHIPS, Lamp.LIABLE)
    lamps = 1 << field_lamps[field] | 1 << (Lamp.TSUMO if form.target == NO_SIDE else Lamp.RON)
    if claim.yakuman:
        lamps |= 1 << Lamp.YAKUMAN
    if field == LIABLE:
        return Caption(right(claim.liable_for or "-", 4), lamps, 1 << claim.liable & 15)
    marked = sum([1 << each for each in form.winners]) | 1 << form.target & 15
    if field == CHIPS:
        return Caption(right(claim.chips or "-", 4), lamps, marked)
    if claim.yakuman:
        value = "y" + str(claim.yakuman) + right(claim.value or "", 2)
    else:
        value = right(claim.value or ("-" if field == VALUE else ""), 4)
    return Caption(value + right(claim.fu or ("-" if field == FU else ""), 4), lamps, marked)
