"""`jantaku replay`: game records in, states or score sheets out."""

import typer

from jantaku.cli.options import AsJson, Lang, RecordsFile
from jantaku.language import Language

app = typer.Typer()


@app.command()
def replay(file: RecordsFile, as_json: AsJson = False, language: Lang = Language.EN) -> None:
    """Play game records through the rules, and print a score sheet for each."""
    from jantaku.cli.records import answer_records
    from jantaku.game import engine
    from jantaku.game.answer import Answer
    from jantaku.game.record import Record
    from jantaku.game.state import State
    from jantaku.rules.model import Rules

    def play(rules: Rules, record: Record) -> tuple[State, Answer]:
        state = engine.replay(rules, record)
        return state, Answer.of(state)

    answer_records(file, play, as_json=as_json, language=language)
