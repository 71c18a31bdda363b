"""`jantaku firmware`: from a blank Pico to a table's controller, and on to each new version."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jantaku.cli.options import Lang, fail, writing
from jantaku.cli.reaching import (
    DEFAULT_URL,
    Serial,
    TableName,
    Token,
    Url,
    failing,
    one_table,
    tables,
)
from jantaku.language import Language, Words

if TYPE_CHECKING:
    from jantaku.tech.reach import Line
    from jantaku.tech.uf2 import Sectors

app = typer.Typer(name="firmware", no_args_is_help=True, help="Make, flash and update firmware.")

_MADE = Words(
    "{output} を作りました（ファームウェア {version}、MicroPython {micropython}）。",
    "Made {output}: firmware {version} on MicroPython {micropython}.",
)
_UNCHECKED = Words(
    "注意: {path} に MicroPython のバージョン表記がないため、動くかどうか確認できません。",
    "Warning: {path} names no release of MicroPython, so it cannot be checked.",
)
_USE_THE_DRIVE = Words(
    "Pico のドライブ（RPI-RP2）からも書き込めます。--drive {drive} を付けてください。",
    "The Pico's boot drive, RPI-RP2, needs none of that. To use it, add: --drive {drive}",
)
_USE_IT_NOW = Words(
    "代わりに Pico のドライブ {drive} へコピーしますか？",
    "Copy the image to the Pico's boot drive, {drive}, instead?",
)
_WRITTEN = Words("書き込みました。起動を待っています…", "Written. Waiting for it to start…")
_STARTED = Words(
    "コントローラー {chip} が {port} で起動しました（ファームウェア {version}）。",
    "Controller {chip} is on {port}, with firmware {version}.",
)
_ONE_OR_ALL = Words(
    "卓の名前か --all のどちらかにしてください。", "Name a table or give --all, not both."
)
_NOBODY_PLAYING = Words(
    "デーモンを通さないため、対局中かどうか分かりません。{names} は対局していませんか？",
    "Without the daemon, a game in progress cannot be seen. Is nobody playing at {names}?",
)
_SAY_YES = Words(
    "何も変更していません。対局していないことを確かめて、--yes を付けてください。",
    "Nothing was changed. Check that nobody is playing, and give --yes.",
)
_LEFT_ALONE = Words(
    "念のため、残りの卓は更新していません: {names}",
    "To be safe, the other tables were left as they are: {names}",
)
_AT_THE_PROMPT = Words(
    "{name} は MicroPython のプロンプトで再起動します。USB から mpremote などで開けます。"
    "電源を入れ直すと卓に戻ります。",
    "{name} is restarting into MicroPython's prompt. Open it over USB, such as with mpremote. "
    "Switch it off and on to get the table back.",
)
_NOT_NOW = Words(
    "{name} は動作中か更新中です。終わってからやり直してください。",
    "{name} is moving or being updated. Try again when it has finished.",
)

Yes = Annotated[bool, typer.Option("--yes", help="On a bare port: nobody is playing.")]


@app.command()
def image(
    micropython: Annotated[
        Path, typer.Option(metavar="BASE.uf2", help="MicroPython's own UF2 for a Pico (RPI_PICO).")
    ],
    output: Annotated[Path, typer.Option(metavar="OUT.uf2", help="The file to make.")],
    language: Lang = Language.EN,
) -> None:
    """Make one file that turns a blank Pico into a table's controller."""
    from jantaku.tech import bundle, uf2
    from jantaku.tech.image import make_image
    from jantaku_firmware import VERSION

    with failing(language):
        made = make_image(micropython, bundle.build())
    if made.micropython is None:
        typer.echo(_UNCHECKED.say(language, path=micropython), err=True)
    with writing(output, language):
        output.write_bytes(uf2.encode(made.sectors))
    release = made.micropython or "?"
    typer.echo(_MADE.say(language, output=output, version=VERSION, micropython=release))


@app.command()
def flash(
    file: Annotated[Path, typer.Argument(metavar="IMAGE.uf2", help="From `firmware image`.")],
    drive: Annotated[
        Path | None, typer.Option(help="Copy to the boot drive, RPI-RP2, which needs no driver.")
    ] = None,
    language: Lang = Language.EN,
) -> None:
    """Write an image to the Pico that was plugged in with BOOTSEL held."""
    from jantaku.tech import arrival, boot_drive, uf2

    with failing(language):
        sectors, known_ports = uf2.read(file, sealed=True), arrival.usb_ports()
        if drive := drive or _flash_or_offer_drive(sectors, language):
            boot_drive.copy_to(drive, uf2.encode(sectors))
        typer.echo(_WRITTEN.say(language))
        port, identity = arrival.await_controller(known_ports)
    chip = identity.chip_id.hex()
    typer.echo(_STARTED.say(language, chip=chip, port=port, version=identity.version))


@app.command()
def update(
    table: TableName = None,
    every: Annotated[bool, typer.Option("--all", help="Every table, one after another.")] = False,
    yes: Yes = False,
    serial: Serial = None,
    url: Url = DEFAULT_URL,
    token: Token = None,
    language: Lang = Language.EN,
) -> None:
    """Give tables the firmware that is installed here, over their own links, between games."""
    from jantaku.link.update import Outcome
    from jantaku.tech import bundle
    from jantaku.tech.reach import NoAnswer, pick, with_controllers
    from jantaku.tech.updating import REPORTS, SUSPECT, update_table
    from jantaku_firmware import VERSION

    if every and table is not None:
        fail(_ONE_OR_ALL.say(language))
    with failing(language):
        firmware = bundle.build()
    with tables(serial, url, token, language) as lines:
        waiting = with_controllers(lines) if every else [pick(lines, table)]
        _check_nobody_plays(waiting, yes, language)
        all_current = True
        while waiting:
            line, outcome = waiting.pop(0), None
            try:
                with _progress(line.name, len(firmware.content)) as show:
                    outcome = update_table(line, firmware, show)
                report = REPORTS[outcome].say(language, version=VERSION)
            except NoAnswer as error:
                report = error.words.say(language)
            typer.echo(f"{line.name}: {report}")
            all_current &= outcome in (Outcome.UPDATED, Outcome.CURRENT)
            if outcome in SUSPECT and waiting:
                fail(_LEFT_ALONE.say(language, names=", ".join(line.name for line in waiting)))
    raise typer.Exit(0 if all_current else 1)


@app.command()
def repl(
    table: TableName = None,
    yes: Yes = False,
    serial: Serial = None,
    url: Url = DEFAULT_URL,
    token: Token = None,
    language: Lang = Language.EN,
) -> None:
    """Stop a table's firmware, and leave it at MicroPython's prompt until it is switched off."""
    from jantaku_protocol.codec import LeaveToRepl, UpdateStatus

    with one_table(table, serial, url, token, language) as line:
        _check_nobody_plays([line], yes, language)
        if line.ask(LeaveToRepl(), UpdateStatus).problem:
            fail(_NOT_NOW.say(language, name=line.name))
    typer.echo(_AT_THE_PROMPT.say(language, name=line.name))


def _flash_or_offer_drive(sectors: "Sectors", language: Language) -> Path | None:
    """Returns the boot drive if that is to be used after all."""
    from jantaku.tech import boot_drive, picoboot

    try:
        with _progress("Pico", len(sectors)) as show:
            picoboot.flash(sectors, show)
    except picoboot.NoAccess as error:
        typer.echo(error.words.say(language), err=True)
        drives = boot_drive.find_drives()
        if len(drives) > 1:
            fail(picoboot.SEVERAL_BOARDS.say(language, count=len(drives)))
        if drives and _agrees(_USE_IT_NOW.say(language, drive=drives[0])):
            return drives[0]
        fail(_USE_THE_DRIVE.say(language, drive=drives[0] if drives else "PATH"))
    return None


def _check_nobody_plays(lines: "list[Line]", yes: bool, language: Language) -> None:
    names = ", ".join(line.name for line in lines if line.in_game is None)
    if names and not yes and not _agrees(_NOBODY_PLAYING.say(language, names=names)):
        fail(_SAY_YES.say(language))


def _agrees(question: str) -> bool:
    return sys.stdin.isatty() and typer.confirm(question)


@contextmanager
def _progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(escape(label), total=total)
        yield lambda done: progress.update(task, completed=done)
