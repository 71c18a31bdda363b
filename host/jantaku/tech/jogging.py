"""Lets a held key run one motor, and says what the sensors make of it."""

from jantaku.language import Words
from jantaku.tech import wiring
from jantaku.tech.connectors import INPUTS, OUTPUTS, PANEL
from jantaku.tech.dialogue import ITEM, Dialogue
from jantaku.tech.wiring import is_on

_HOLD = Words(
    "{drive}: 「開閉」を押している間だけ動きます（1回2秒まで）。Enter で終了します。",
    "{drive}: it runs while you hold WALLS, for up to 2 s a press. Enter ends this.",
)


def jog(dialogue: Dialogue, output: int) -> None:
    language = dialogue.language
    dialogue.show(wiring.pin(OUTPUTS[output]), output)
    dialogue.prompt(_HOLD, drive=wiring.describe(OUTPUTS[output], language))
    for signals in dialogue.looks():
        for number, wire in INPUTS.items():
            if is_on(signals.changed, number) and wire.connector not in PANEL:
                reading = int(is_on(signals.inputs, number))
                dialogue.say(ITEM, text=f"{wiring.describe(wire, language)} = {reading}")
    dialogue.end()
