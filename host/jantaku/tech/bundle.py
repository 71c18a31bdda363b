"""The firmware as one file: the manifest's modules, compiled. docs/firmware.md has the format."""

import hashlib
import re
import struct
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import jantaku_firmware
from jantaku.language import Words
from jantaku.tech.error import TechError, from_extra
from jantaku.tech.lean import leaner

_MANIFEST = tomllib.loads((Path(jantaku_firmware.__path__[0]) / "manifest.toml").read_text("utf-8"))
_NOT_COMPILED = Words(
    "{name} をコンパイルできません。\n{output}", "mpy-cross cannot compile {name}.\n{output}"
)


@dataclass(frozen=True)
class Bundle:
    content: bytes
    # The version of .mpy that its modules are in.
    mpy: int


@cache
def build() -> Bundle:
    """The firmware that is installed beside this program."""
    return pack({name: compiled(name, path) for name, path in sources().items()})


def sources() -> dict[str, Path]:
    """Each module of the manifest, by its path on the chip."""
    found: dict[str, Path] = {}
    for pattern in _MANIFEST["modules"]:
        root = _root_of(pattern)
        found |= {path.relative_to(root).as_posix(): path for path in root.glob(pattern)}
    return {name: found[name] for name in sorted(found) if name not in _MANIFEST["omit"]}


def main_py() -> bytes:
    return (_root_of(_MANIFEST["main"]) / str(_MANIFEST["main"])).read_bytes()


def compiled(name: str, source: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        lean, output = Path(folder, "module.py"), Path(folder, "module.mpy")
        lean.write_text(_leaner()(source.read_text("utf-8")), "utf-8")
        # With its name given, the result is the same on any PC.
        done = _mpy_cross("-s", name, "-o", str(output), str(lean))
        if done.returncode:
            raise TechError(_NOT_COMPILED, name=name, output=done.stdout.strip())
        return output.read_bytes()


def pack(modules: Mapping[str, bytes]) -> Bundle:
    """`modules` has the compiled code of each source path."""
    index, offset = "\n", 0
    for name, code in modules.items():
        index += f"/{name.removesuffix('.py')}.mpy {offset}\n"
        offset += len(code)
    body = struct.pack("<H", len(index)) + index.encode("ascii") + b"".join(modules.values())
    return Bundle(hashlib.sha256(body).digest() + body, mpy=next(iter(modules.values()))[1])


def compiler_release() -> tuple[int, int]:
    """The MicroPython that mpy-cross belongs to."""
    release = release_in(_mpy_cross("--version").stdout.encode())
    assert release is not None
    return release


def release_in(data: bytes) -> tuple[int, int] | None:
    banner = re.search(rb"MicroPython v(\d{1,3})\.(\d{1,3})", data)
    return (int(banner[1]), int(banner[2])) if banner else None


@cache
def _leaner() -> Callable[[str], str]:
    return leaner({name[:-3].replace("/", "."): path for name, path in sources().items()})


def _root_of(path: str) -> Path:
    return Path(import_module(path.split("/")[0]).__path__[0]).parent


def _mpy_cross(*arguments: str) -> "subprocess.CompletedProcess[str]":
    process = from_extra("mpy_cross").run(
        *arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    output = process.communicate()[0]
    return subprocess.CompletedProcess(arguments, process.returncode, output)
