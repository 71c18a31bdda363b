"""Installs the project as its users do, outside the checkout, and runs it: python -m tests.installs

A wheel gets the oldest release of each dependency that pyproject.toml allows, and an install from
git gets the newest. `--oldest` only prints those releases, as constraints for pip.
"""

import json
import os
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import httpx

from jantaku.sim.interpreter import VARIABLE, find_micropython
from tests.host.tech.bases import as_uf2, program

CHECKOUT = Path(__file__).parent.parent
RECORD = {"rules": "zoo-4p", "events": [{"type": "sticks", "scores": [25000, 28900, 21100, 25000]}]}
DEMO_WITHIN_S = 120


def oldest():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["tech"]
    return "\n".join(each.replace(">=", "==") for each in needed)


def run(folder, *command, given=""):
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def from_a_wheel(folder):
    run(folder, sys.executable, "-m", "pip", "wheel", "--no-deps", CHECKOUT)
    (folder / "oldest.txt").write_text(oldest())
    try_out(folder, str(next(folder.glob("*.whl"))), "--constraint", "oldest.txt")


def from_git(folder):
    try_out(folder, f"git+{CHECKOUT.as_uri()}")


def try_out(folder, source, *pip_options):
    run(folder, sys.executable, "-m", "venv", "venv")
    pip, jantaku = (folder / "venv" / "bin" / name for name in ("pip", "jantaku"))
    run(folder, pip, "install", source, *pip_options)
    answer = json.loads(run(folder, jantaku, "simulate", "-", "--json", given=json.dumps(RECORD)))
    assert (answer["round"], answer["scores"]) == ("E2", RECORD["events"][0]["scores"]), answer
    watch_the_demo(folder, jantaku)
    # Until here there was no extra. The project is installed, so no index is asked for it.
    run(folder, pip, "install", "jantaku[tech]", *pip_options)
    (folder / "base.uf2").write_bytes(as_uf2(program()))
    run(folder, jantaku, "firmware", "image", "--micropython=base.uf2", "--output=table.uf2")
    assert (folder / "table.uf2").stat().st_size > (folder / "base.uf2").stat().st_size
    print(f"{folder.name}: simulate, demo and firmware image work.")


def watch_the_demo(folder, jantaku):
    command = [jantaku, "demo", "--port=0", "--tables=1", "--speed=1000"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url = re.search(r"http://[\d.:]+", demo.stdout.readline())[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
                deadline_s = monotonic() + DEMO_WITHIN_S
                while not any(
                    table["game"] and table["game"]["hands"]
                    for table in client.get("/api/v1/tables").json()["items"]
                ):
                    assert monotonic() < deadline_s, "The demo has played no hand."
                    sleep(0.5)
                page = client.get("/").raise_for_status().text
                for path in [*re.findall(r'"(/static/[^"]+)"', page), "/openapi.json"]:
                    client.get(path).raise_for_status()
        finally:
            demo.terminate()


def main():
    if sys.argv[1:] == ["--oldest"]:
        print(oldest())
        return
    if micropython := find_micropython():
        os.environ[VARIABLE] = str(micropython)
    with TemporaryDirectory() as outside, ThreadPoolExecutor() as threads:
        trials = []
        for way in (from_a_wheel, from_git):
            (folder := Path(outside, way.__name__)).mkdir()
            trials.append(threads.submit(way, folder))
        for trial in trials:
            trial.result()


if __name__ == "__main__":
    main()
