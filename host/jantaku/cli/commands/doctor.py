"""`jantaku doctor`: what is wrong, and what to do about it."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from jantaku.cli.data import DataFolder, data_folder
from jantaku.cli.options import Lang, writing
from jantaku.cli.reaching import DEFAULT_URL, Serial, Token, Url
from jantaku.language import Language, Words

app = typer.Typer()

_WRITTEN = Words("サポート用ファイルを {path} に保存しました。", "The support bundle is in {path}.")


@app.command()
def doctor(
    bundle: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Also write a zip file for support. It has no tokens or players' names.",
        ),
    ] = None,
    data: DataFolder = None,
    serial: Serial = None,
    url: Url = DEFAULT_URL,
    token: Token = None,
    language: Lang = Language.EN,
) -> None:
    """Check this PC, its ports and permissions, and each table. Exits 1 if anything is bad."""
    from jantaku.tech.doctor import Finding, Verdict, check_pc, check_table
    from jantaku.tech.error import TechError
    from jantaku.tech.reach import reach, with_controllers
    from jantaku.tech.support import write_bundle

    findings: list[Finding] = []

    def report(*found: Finding) -> None:
        findings.extend(found)
        for finding in found:
            typer.echo(finding.line(language))

    report(*check_pc(data_folder(data), language))
    with ExitStack() as stack:
        try:
            lines = with_controllers(stack.enter_context(reach(serial or (), url, token, language)))
        except TechError as error:
            lines = []
            report(Finding(Verdict.BAD, error.words.say(language)))
        for line in lines:
            report(*check_table(line, language))
        if bundle:
            text = "\n".join(finding.line(language) for finding in findings)
            with writing(bundle, language):
                write_bundle(bundle, text, lines, language)
            typer.echo(_WRITTEN.say(language, path=bundle))
    raise typer.Exit(any(finding.verdict is Verdict.BAD for finding in findings))
