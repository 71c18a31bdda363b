"""A guided routine's talk with the technician, during which it keeps the table under its probe."""

import sys
import threading
import unicodedata
from collections.abc import Iterator
from queue import Empty, SimpleQueue
from typing import Protocol

from jantaku.language import Language, Words
from jantaku.tech.connectors import INPUTS
from jantaku.tech.error import TechError
from jantaku.tech.reach import Line
from jantaku.tech.wiring import describe
from jantaku_protocol import codec
from jantaku_protocol.conventions import NO_SIGNAL

POLL_S = 0.05
_REST_WITHIN_S = 120
_BACK_WITHIN_S = 5

ITEM = Words("  {text}", "  {text}")
_MOVING = Words("卓が止まるのを待っています…", "Waiting for the table to stop moving...")
_NEVER_RESTS = Words(
    "卓が止まりません。電源を入れ直してください。", "The table does not stop. Switch it off and on."
)
_HINDERED = Words("  {input} のため動かせません。", "  It may not move, because of {input}.")
_NO_INPUT = Words("入力が終了したため中止しました。", "Stopped, as the input has ended.")
_YES_OR_NO = Words("y か n を入力してください。", "Type y or n.")
_ANSWERS = {"y": True, "yes": True, "はい": True, "n": False, "no": False, "いいえ": False}


class Terminal(Protocol):
    def write(self, text: str) -> None: ...

    def typed(self) -> str | None:
        """The next line, if one has been entered. It never waits."""

    def forget(self) -> None:
        """Drops what has been entered so far."""


class Keyboard:
    """A thread reads it, as Windows cannot poll a console."""

    def __init__(self) -> None:
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def write(self, text: str) -> None:
        print(text, flush=True)

    def typed(self) -> str | None:
        try:
            line = self._lines.get_nowait()
        except Empty:
            return None
        if line is None:
            raise TechError(_NO_INPUT)
        return line

    def forget(self) -> None:
        while self.typed() is not None:
            pass

    def _read(self) -> None:
        # Unbuffered, or the program could not end while this thread holds the buffer's lock.
        raw = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        for line in iter(raw.readline, b""):
            self._lines.put(line.decode(errors="replace"))
        self._lines.put(None)


class Dialogue:
    """The table goes back to play by itself, 3 s after the last look."""

    def __init__(self, line: Line, terminal: Terminal, language: Language) -> None:
        self.language = language
        self.answer = ""
        """What ended the last `looks`."""
        self._line, self._terminal = line, terminal
        self.show()

    def say(self, words: Words, **values: object) -> None:
        self._terminal.write(words.say(self.language, **values))

    def show(self, text: str = "", output: int = NO_SIGNAL, fill: int = 0, hertz: int = 0) -> None:
        """It holds from the next look."""
        self._probe = codec.Probe(output, fill, text, hertz)

    def look(self) -> codec.Signals:
        for tries in range(int(_REST_WITHIN_S / POLL_S)):
            self._line.pause(POLL_S)
            signals = self._line.ask(self._probe, codec.Signals)
            if signals.mode == codec.Mode.PROBED:
                return signals
            if not tries:
                self.say(_MOVING)
        raise TechError(_NEVER_RESTS)

    def end(self) -> None:
        """Returns once the table is back in play: until then, its keys would do nothing."""
        self.show()
        self.look()
        for _ in range(int(_BACK_WITHIN_S / POLL_S)):
            self._line.pause(POLL_S)
            if self._line.ask(codec.Sense(), codec.Signals).mode != codec.Mode.PROBED:
                return

    def looks(self) -> Iterator[codec.Signals]:
        """Until the technician enters a line. It says what keeps a probed drive from moving."""
        hindrance = NO_SIGNAL
        while True:
            yield (signals := self.look())
            if self._probe.output != NO_SIGNAL and signals.hindrance not in (hindrance, NO_SIGNAL):
                self.say(_HINDERED, input=describe(INPUTS[signals.hindrance], self.language))
            hindrance = signals.hindrance
            if (typed := self._terminal.typed()) is not None:
                self.answer = unicodedata.normalize("NFKC", typed).strip().lower()
                return

    def prompt(self, words: Words, **values: object) -> None:
        """Once the table is ready for it. An Enter that came too early does not answer it."""
        self.look()
        self._terminal.forget()
        self.say(words, **values)

    def ask(self, words: Words, **values: object) -> str:
        self.prompt(words, **values)
        for _ in self.looks():
            pass
        return self.answer

    def confirm(self, words: Words, **values: object) -> bool:
        answer = self.ask(words, **values)
        while answer not in _ANSWERS:
            answer = self.ask(_YES_OR_NO)
        return _ANSWERS[answer]
