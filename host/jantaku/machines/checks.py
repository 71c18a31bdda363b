"""Finds what is wrong between the settings of a machine file: pins, buses, signals and safety."""

import re
from collections.abc import Iterator

from jantaku.language import Words
from jantaku.machines.model import (
    SIDES,
    FromHost,
    GpioKeys,
    Machine,
    MatrixKeys,
    ResistorTrays,
    SignalGroup,
)
from jantaku.machines.wiring import (
    INVERTED,
    KINDS,
    SPARE,
    chain_bytes,
    connectors,
    gpio_uses,
    groups,
    input_wires,
)
from jantaku.rules.problems import InputProblem, quoted, with_suggestion
from jantaku_firmware.table.keys import Key

Problems = Iterator[InputProblem]

_HEADER = (*range(23), 26, 27, 28)
_BOARD_LED = 25
# The GPIOs that can serve each function: the RP2040's datasheet, section 2.19.2.
_FUNCTIONS = {
    "spi0.data_in": (0, 4, 16, 20),
    "spi0.clock": (2, 6, 18, 22),
    "spi0.data_out": (3, 7, 19),
    "spi1.data_in": (8, 12, 28),
    "spi1.clock": (10, 14, 26),
    "spi1.data_out": (11, 15, 27),
    "i2c0.data": (0, 4, 8, 12, 16, 20, 28),
    "i2c0.clock": (1, 5, 9, 13, 17, 21),
    "i2c1.data": (2, 6, 10, 14, 18, 22, 26),
    "i2c1.clock": (3, 7, 11, 15, 19, 27),
    "uart0.transmit": (0, 12, 16, 28),
    "uart0.receive": (1, 13, 17),
    "uart1.transmit": (4, 8, 20),
    "uart1.receive": (5, 9, 21),
    "trays.adc": (26, 27, 28),
}
_SAFETY_INPUTS = ("lift_edge_clear", "hopper_edge_clear", "top_closed")
_HAND_DRIVES = ("to_hand", "turn_over")
_MECHANISM_SENSORS = ("lane_sensors", "lift_sensors", "centre_sensors")


def problems_of(machine: Machine) -> list[InputProblem]:
    problems = [
        *_name_problems(machine),
        *_pin_problems(machine),
        *_bus_problems(machine),
        *_part_problems(machine),
    ]
    problems += [
        *_key_problems(machine),
        *_chain_problems(machine, "inputs"),
        *_chain_problems(machine, "outputs"),
    ]
    if isinstance(machine.trays, ResistorTrays):
        problems += _resistor_tray_problems(machine.trays)
    # These follow the wires, which needs every signal's name to be right.
    return problems or [*_walls_key_problems(machine), *_connector_problems(machine)]


def _problem(place: str, ja: str, en: str) -> InputProblem:
    return InputProblem(place, Words(ja, en))


def _name_problems(machine: Machine) -> Problems:
    if not re.fullmatch(r"[a-z0-9_-]+", machine.name):
        yield _problem(
            "name", "半角の英数字と - と _ で書いてください", "may have only a-z, 0-9, - and _"
        )


def _pin_problems(machine: Machine) -> Problems:
    users: dict[int, str] = {}
    uart = f"uart{machine.rs422.uart}" if machine.rs422 else ""
    for place, pin in gpio_uses(machine).items():
        function = place.partition("[")[0].replace("rs422", uart)
        if pin in users:
            yield _problem(
                place,
                f"GP{pin} は {users[pin]} でも使われています",
                f"GP{pin} is used twice: here and by {users[pin]}",
            )
        elif function in _FUNCTIONS and pin not in _FUNCTIONS[function]:
            able = ", ".join(map(str, _FUNCTIONS[function]))
            yield _problem(
                place,
                f"RP2040 の GP{pin} は {function} に使えません。{able} から選んでください",
                f"GP{pin} cannot serve as {function} on an RP2040; use one of {able}",
            )
        elif pin not in _HEADER and not (pin == _BOARD_LED and place.startswith("leds.")):
            yield _problem(
                place,
                f"GP{pin} は Pico の端子に出ていません。0～22 と 26～28 から選んでください",
                f"GP{pin} is not on the Pico's header; use 0 to 22, or 26 to 28",
            )
        users.setdefault(pin, place)


def _bus_problems(machine: Machine) -> Problems:
    for section in ("fram", "displays", "inputs", "outputs", "trays"):
        bus = getattr(getattr(machine, section), "bus", None)
        if bus and getattr(machine, bus) is None:
            yield _problem(f"{section}.bus", f"[{bus}] がありません", f"there is no [{bus}]")


def _resistor_tray_problems(trays: ResistorTrays) -> Problems:
    if sorted(trays.addresses) != [0x48, 0x49, 0x4A, 0x4B]:
        yield _problem(
            "trays.addresses",
            "0x48、0x49、0x4A、0x4B を1回ずつ、席の順に書いてください",
            "must have each of 0x48, 0x49, 0x4A and 0x4B once, in the order of the sides",
        )
    if list(trays.steps) != sorted(trays.steps, reverse=True):
        yield _problem(
            "trays.steps", "大きい順に書いてください", "must go from the largest to the smallest"
        )
    # With less, one stick gives too small a voltage. With more, a full compartment nears a short.
    least, most = -(-trays.ohms_per_100_points // 2000), trays.ohms_per_100_points // 250
    if not least <= trays.reference_ohms <= most:
        yield _problem(
            "trays.reference_ohms",
            f"ohms_per_100_points の1,000分の1ほど（{least:,}～{most:,}）にしてください",
            f"must be about a thousandth of ohms_per_100_points: {least:,} to {most:,}",
        )


def _duplicate_problems(place: str, values: tuple[str, ...]) -> Problems:
    for value in dict.fromkeys(values):
        if value != SPARE and values.count(value) > 1:
            yield _problem(
                place, f"{quoted(value)} が2回書かれています", f"has {quoted(value)} twice"
            )


def _part_problems(machine: Machine) -> Problems:
    inputs = groups(machine, "inputs")
    if machine.inputs and not inputs:
        yield _problem("inputs", "信号がひとつもありません", "has no signals, as in [inputs.panel]")
    if machine.keys and "panel" in inputs:
        yield _problem(
            "keys",
            "キーは [keys] と [inputs.panel] のどちらか一方に書いてください",
            "the keys are either in [keys] or in [inputs.panel], not in both",
        )
    moving = {f"inputs.{name}": name in inputs for name in _MECHANISM_SENSORS}
    moving["outputs"] = machine.outputs is not None
    for place, present in moving.items():
        if machine.mechanism and not present:
            yield _problem("mechanism", f"[{place}] が必要です", f"needs [{place}]")
        elif present and not machine.mechanism:
            yield _problem(
                place,
                "モーター電源のパルスと制限時間を決める [mechanism] が必要です",
                "needs [mechanism], which has the motor pulse and the deadlines",
            )
    if not machine.mechanism:
        if isinstance(machine.keys, FromHost) != isinstance(machine.trays, FromHost):
            yield _problem(
                "keys.driver" if isinstance(machine.keys, FromHost) else "trays.driver",
                '"host" は [keys] と [trays] の両方に書いてください',
                '"host" is for both [keys] and [trays], or for neither',
            )
        return
    for section in ("keys", "trays"):
        if isinstance(getattr(machine, section), FromHost):
            yield _problem(
                f"{section}.driver",
                "モーターのある卓は、PC からの操作を受け付けません",
                "a machine with a motor takes no presses or sticks from the host",
            )
    if machine.lift_switch:
        yield _problem(
            "lift_switch",
            "[mechanism] のある卓には付けられません",
            "is only for a machine with no [mechanism]",
        )


def _key_problems(machine: Machine) -> Problems:
    if isinstance(machine.keys, MatrixKeys):
        for name in machine.keys.columns:
            if name not in KINDS["panel"].bits:
                yield _unknown_signal_problem(f"keys.columns.{quoted(name)[1:-1]}", name, "panel")
    if not isinstance(machine.keys, GpioKeys):
        return
    for name, pins in machine.keys.pins.items():
        if name not in KINDS["panel"].bits:
            yield _unknown_signal_problem(f"keys.pins.{quoted(name)[1:-1]}", name, "panel")
        elif len(pins) not in (1, SIDES):
            yield _problem(
                f"keys.pins.{name}",
                "ピンは席ごとに4つ、または1つだけ書いてください",
                "must have four pins, one for each side, or only one",
            )


def _unknown_signal_problem(place: str, name: str, kind: str) -> InputProblem:
    cause = Words(f"{quoted(name)} という信号はありません", f"no such signal as {quoted(name)}")
    return InputProblem(place, with_suggestion(cause, name, KINDS[kind].bits))


def _chain_problems(machine: Machine, chain: str) -> Problems:
    users: dict[int, str] = {}
    for name, group in groups(machine, chain).items():
        yield from _signal_problems(name, group)
        taken = chain_bytes(name, group)
        if (byte := next((at for at in taken if at in users), None)) is not None:
            yield _problem(
                f"{chain}.{name}.first_byte",
                f"バイト {byte} は {users[byte]} でも使われています",
                f"byte {byte} is used twice: here and by {users[byte]}",
            )
        users |= dict.fromkeys(taken, f"{chain}.{name}")


def _signal_problems(kind_name: str, group: SignalGroup) -> Problems:
    kind = KINDS[kind_name]
    place = f"{kind.chain}.{kind_name}.signals"
    names = tuple(written.removeprefix(INVERTED) for written in group.signals)
    unknown = [name for name in names if name not in kind.bits and name != SPARE]
    yield from (_unknown_signal_problem(place, name, kind_name) for name in unknown)
    yield from _duplicate_problems(place, names)
    for name in (name for name in kind.bits if INVERTED + name in group.signals):
        if name in _SAFETY_INPUTS:
            yield _problem(
                place,
                f"{name} は安全装置なので反転できません。断線しても止まらなくなります",
                f"{name} is a safety input and cannot be inverted: a cut wire must stop the motors",
            )
        elif name == "walls":
            yield _problem(
                place,
                "walls は反転できません。断線しただけでモーターが動き出します",
                "walls cannot be inverted: a cut wire would be a press, and start the motors",
            )
        elif kind.chain == "outputs":
            yield _problem(
                place,
                f"{name} は反転できません。安全のため、出力は Low で必ず止まるようにします",
                f"{name} cannot be inverted: for safety, a drive is always off when low",
            )
    if kind_name == "panel" or unknown:
        return
    optional = () if set(_HAND_DRIVES) & set(names) else _HAND_DRIVES
    for name in (name for name in kind.bits if name not in (*names, *optional)):
        if name in _SAFETY_INPUTS:
            yield _problem(
                place,
                f"{name} がありません。安全装置は省けません",
                f"lacks {name}, and a safety input cannot be left out",
            )
        else:
            yield _problem(place, f"{name} がありません", f"lacks {name}")


def _walls_key_problems(machine: Machine) -> Problems:
    keys = {wire.key for wire in input_wires(machine).values() if wire.name == "KEY"}
    if machine.mechanism and Key.WALLS not in keys:
        yield _problem("mechanism", "walls キーが必要です", "needs a walls key")


def _connector_problems(machine: Machine) -> Problems:
    users: dict[str, str] = {}
    for name, refs in connectors(machine).items():
        if ref := next((ref for ref in refs if ref in users), None):
            section = {"display": "displays", "tray": "trays", "rs422": "rs422"}.get(name)
            section = f"{KINDS[name].chain}.{name}" if name in KINDS else section
            yield _problem(
                f"{section}.connector" if section else f"mechanism.{name}_connector",
                f"{ref} は {users[ref]} でも使われています",
                f"{ref} is used twice: here and by {users[ref]}",
            )
        users |= dict.fromkeys(refs, name)
