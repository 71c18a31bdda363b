"""Defines the sections of a machine file. A section that is left out is a part that is not there.

No safety measure has a setting here, so no file can switch one off.
"""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from jantaku.rules.section import WHOLE_NUMBER, Section

SIDES = 4
NAME_LENGTH = 16

Pin = Annotated[int, Field(strict=True, ge=0, le=28)]
"""A GPIO's number, as in GP5, and not the number of its leg."""
Connector = Annotated[int, Field(strict=True, ge=1, le=96)]
"""The n of Jn. Where each side has one, this is side 1's, and the others follow it."""
Level = Literal["low", "high"]
SpiBus = Literal["spi0", "spi1"]
TravelMs = Annotated[int, Field(strict=True, ge=300, le=3000)]


class Spi(Section):
    clock: Pin
    data_out: Pin
    # MicroPython claims a pin for it even where nothing is read.
    data_in: Pin
    hertz: Annotated[int, Field(strict=True, ge=1_000_000, le=10_000_000)]


class I2c(Section):
    data: Pin
    clock: Pin
    hertz: Annotated[int, Field(strict=True, ge=100_000, le=400_000)] = 400_000


class Rs422(Section):
    uart: Annotated[Literal[0, 1], WHOLE_NUMBER]
    transmit: Pin
    receive: Pin
    connector: Connector | None = None


class Fram(Section):
    bus: SpiBus
    select: Pin
    # Left out, the firmware finds it out.
    kilobytes: Annotated[Literal[8, 16, 32, 64, 128, 256, 512], WHOLE_NUMBER] | None = None


class Displays(Section):
    """Describes one chain of MAX7219s, on the reference's panels or on modules of eight digits."""

    driver: Literal["panels", "digit-modules"]
    bus: SpiBus
    load: Pin
    connector: Connector | None = None


class Buzzer(Section):
    pin: Pin


class Leds(Section):
    run: Pin | None = None
    link: Pin | None = None
    fault: Pin | None = None


class SignalGroup(Section):
    """Lists one connector's signals from pin 1, which take a chain's bits from `first_byte` on.

    Where each side has such a connector, each takes whole bytes after the side before.
    """

    connector: Connector
    first_byte: Annotated[int, Field(strict=True, ge=0, le=31)]
    signals: Annotated[tuple[str, ...], Field(min_length=1, max_length=32)]


class Inputs(Section):
    driver: Literal["74hc165"]
    bus: SpiBus
    load: Pin
    select: Pin
    panel: SignalGroup | None = None
    lane_sensors: SignalGroup | None = None
    lift_sensors: SignalGroup | None = None
    centre_sensors: SignalGroup | None = None


class Outputs(Section):
    driver: Literal["74hc595"]
    bus: SpiBus
    latch: Pin
    enable: Pin
    lane_drives: SignalGroup
    lift_drives: SignalGroup
    centre_drives: SignalGroup


class Mechanism(Section):
    motor_pulse: Pin
    # The longest that each takes from end to end. Its deadline is 700 ms later.
    lid_ms: TravelMs
    lift_ms: TravelMs
    pusher_ms: TravelMs
    # One turn.
    crank_ms: Annotated[int, Field(strict=True, ge=240, le=1000)]
    power_connector: Connector | None = None
    interlock_connector: Connector | None = None


def _as_list(value: object) -> object:
    return [value] if isinstance(value, int) else value


class GpioKeys(Section):
    """Gives each key a pin for each side. A key with only one pin counts as side 1's."""

    driver: Literal["gpio"]
    active: Level = "low"
    pins: dict[str, Annotated[tuple[Pin, ...], BeforeValidator(_as_list)]]


class MatrixKeys(Section):
    """Gives each side a pin and each key a pin. A button joins its side's to its key's."""

    driver: Literal["matrix"]
    sides: Annotated[tuple[Pin, ...], Field(min_length=SIDES, max_length=SIDES)]
    columns: dict[str, Pin]


class FromHost(Section):
    """Stands for keys or trays that are worked from a page."""

    driver: Literal["host"]


class CountingTrays(Section):
    """Describes six compartments a side, on two multiplexers with a converter input each."""

    driver: Literal["cd74hc4067"]
    address: Annotated[tuple[Pin, ...], Field(min_length=4, max_length=4)]
    adc: Annotated[tuple[Pin, ...], Field(min_length=2, max_length=2)]
    connector: Connector | None = None


class ResistorTrays(Section):
    """Describes an ADS1115 for each side, and a reference resistor for each compartment."""

    driver: Literal["ads1115"]
    bus: Literal["i2c0", "i2c1"]
    addresses: tuple[Annotated[int, Field(strict=True)], ...]
    reference_ohms: Annotated[int, Field(strict=True, ge=100, le=100_000)]
    # The points of the smallest stick in each compartment.
    steps: Annotated[
        tuple[Annotated[int, Field(strict=True, ge=100, le=10_000, multiple_of=100)], ...],
        Field(min_length=3, max_length=3),
    ]
    ohms_per_100_points: Annotated[int, Field(strict=True, ge=10_000, le=10_000_000)]
    tolerance_percent: Annotated[int, Field(strict=True, ge=0, le=5)]


class LiftSwitch(Section):
    """Describes a switch on a table's own lift, which is `active` while the lift is up."""

    pin: Pin
    active: Level = "low"


class Machine(Section):
    name: Annotated[str, Field(min_length=1, max_length=NAME_LENGTH)]
    spi0: Spi | None = None
    spi1: Spi | None = None
    i2c0: I2c | None = None
    i2c1: I2c | None = None
    rs422: Rs422 | None = None
    fram: Fram | None = None
    displays: Displays | None = None
    buzzer: Buzzer | None = None
    leds: Leds | None = None
    inputs: Inputs | None = None
    outputs: Outputs | None = None
    mechanism: Mechanism | None = None
    keys: Annotated[GpioKeys | MatrixKeys | FromHost, Field(discriminator="driver")] | None = None
    trays: (
        Annotated[CountingTrays | ResistorTrays | FromHost, Field(discriminator="driver")] | None
    ) = None
    lift_switch: LiftSwitch | None = None
