"""Runs real MicroPython, with the firmware, the protocol and the tests on its path."""

import os
import subprocess
from pathlib import Path

from tests.programs import micropython

ROOT = Path(__file__).parents[2]
PATH = os.pathsep.join([".frozen", *(str(ROOT / each) for each in ("firmware", "protocol", ""))])


def on_micropython(*arguments, stdin=""):
    return subprocess.run(
        [micropython(), *arguments],
        env={"MICROPYPATH": PATH},
        input=stdin,
        capture_output=True,
        text=True,
    )


def run_on_micropython(script, stdin=""):
    done = on_micropython(Path(__file__).parent / "on_micropython" / script, stdin=stdin)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout.splitlines()
