"""`jantaku simulate`: as `replay`, but each record is played out on a simulated table."""

import typer

from jantaku.cli.options import AsJson, Lang, RecordsFile
from jantaku.language import Language

app = typer.Typer()


@app.command()
def simulate(file: RecordsFile, as_json: AsJson = False, language: Lang = Language.EN) -> None:
    """Play game records on a simulated table: keys, trays, firmware, serial port and daemon."""
    from jantaku.cli.records import answer_records
    from jantaku.cli.simulator import simulator
    from jantaku.sim.workbench import workbench

    with simulator(), workbench() as bench:
        answer_records(file, bench.play, as_json=as_json, language=language)
