"""The options, and the way of failing, that commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from jantaku.language import Language, Words, system_cause

if TYPE_CHECKING:
    from jantaku.rules.model import Rules

Lang = Annotated[
    Language,
    typer.Option(
        "--lang", envvar="JANTAKU_LANG", case_sensitive=False, help="The language to write in."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, for other programs.")]
RULES_HELP = "A preset's name, or the path of a rules file."
RulesOption = Annotated[str, typer.Option("--rules", metavar="RULES", help=RULES_HELP)]
RecordsFile = Annotated[
    typer.FileBinaryRead,
    typer.Argument(metavar="FILE", help="Game records, a JSON object a line; - is standard input."),
]

_NOT_WRITTEN = Words("{path} に書き込めません: {cause}", "Cannot write {path}: {cause}")


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


@contextmanager
def writing(path: Path, language: Language) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fail(_NOT_WRITTEN.say(language, path=path, cause=system_cause(error)))


def rules_or_fail(name_or_path: str, language: Language) -> "Rules":
    from jantaku.rules.loader import load_rules
    from jantaku.rules.problems import RulesError

    try:
        return load_rules(name_or_path)
    except RulesError as error:
        fail(error.say(language))
