"""A zip file for whoever is asked to help. It takes nothing from games, players, tokens or logs."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from rich.console import Console, Group

from jantaku.language import Language
from jantaku.tech import readouts, table_settings
from jantaku.tech.error import TechError
from jantaku.tech.monitor import Framer
from jantaku.tech.reach import Line
from jantaku.tech.reach.relayed import RelayedLine
from jantaku_protocol import codec


def write_bundle(path: Path, report: str, lines: Sequence[Line], language: Language) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as bundle:
        bundle.writestr("doctor.txt", report)
        # By number, as a name may hold anything that a path cannot.
        for number, line in enumerate(lines, 1):
            try:
                for name, content in _files(line, language):
                    bundle.writestr(f"table-{number}/{name}", content)
            except TechError as error:
                bundle.writestr(f"table-{number}/error.txt", error.words.say(language))


def _files(line: Line, language: Language) -> Iterator[tuple[str, str | bytes]]:
    """What the daemon has comes first, so that an offline table still gives that much."""
    yield "name.txt", line.name
    if isinstance(line, RelayedLine):
        yield "settings.toml", table_settings.as_toml(table_settings.read(line))
    yield "faults.txt", "\n".join(readouts.fault_lines(line.faults(), language))
    framer = Framer()
    yield "link.bin", b"".join(piece for chunk in line.traffic() for piece in framer.pieces(chunk))
    signals, wear = line.ask(codec.Sense(), codec.Signals), line.ask(codec.WearAsk(), codec.Wear)
    yield "signals.txt", _text(readouts.signals_view(signals, language))
    yield "wear.txt", _text(readouts.wear_view(wear, language))


def _text(view: Group) -> str:
    Console(file=(text := io.StringIO()), width=120, color_system=None).print(view)
    return text.getvalue()
