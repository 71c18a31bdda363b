"""The option that names the data folder."""

from pathlib import Path
from typing import Annotated

import typer

from jantaku.cli.options import fail
from jantaku.language import Language, Words

DataFolder = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="DIR",
        file_okay=False,
        help="The folder for the database and rules files.",
        show_default="the platform's folder for user data",
    ),
]

_NO_DATABASE = Words(
    "{folder} にデータベースがありません。--data を確認してください。",
    "There is no database in {folder}. Check --data.",
)


def data_folder(given: Path | None) -> Path:
    from platformdirs import user_data_path

    return given or user_data_path("jantaku", appauthor=False)


def folder_with_database(given: Path | None, language: Language) -> Path:
    from jantaku.store.database import DATABASE

    if not ((folder := data_folder(given)) / DATABASE).exists():
        fail(_NO_DATABASE.say(language, folder=folder))
    return folder
