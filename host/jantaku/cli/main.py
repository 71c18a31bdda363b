"""Gathers the commands into one program."""

import atexit
import gc
from importlib import import_module
from pkgutil import iter_modules

import typer

from jantaku.cli import commands

# Python's last collection would take a quarter of a short command's time.
atexit.register(gc.freeze)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def jantaku() -> None:
    """Run automatic mahjong tables under a parlor's own rules."""


for module in iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
