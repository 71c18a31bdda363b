import json

import pytest

from jantaku.language import Language
from jantaku.machines.loader import SHIPPED, load_machine, machine_names
from jantaku.machines.plain_data import chip_file, plain_data
from jantaku.machines.wiring import connectors, input_wires, output_wires
from jantaku.rules.problems import RulesError


def text_of(name):
    return (SHIPPED / f"{name}.toml").read_text("utf-8")


def loaded(folder, text, name="mine"):
    (folder / f"{name}.toml").write_bytes(text.encode())
    return load_machine(folder / f"{name}.toml")


def refusal(folder, text):
    with pytest.raises(RulesError) as caught:
        loaded(folder, text)
    return caught.value


def without(text, *sections):
    blocks = text.split("\n\n")
    kept = [block for block in blocks if not block.startswith(tuple(f"[{s}" for s in sections))]
    assert len(kept) < len(blocks)
    return "\n\n".join(kept)


def test_four_machines_are_shipped_and_reach_the_chip_as_json():
    assert machine_names() == ("bare-pico", "reference", "score-unit", "walls-only")
    for name in machine_names():
        machine = load_machine(name.upper())
        assert json.loads(chip_file(machine)) == plain_data(machine)
        assert machine.name == name


def test_wires_are_named_as_they_are_printed_on_the_board():
    reference = load_machine("reference")
    assert (input_wires(reference)[173].label, output_wires(reference)[33].label) == (
        "J52-6",
        "J71-2",
    )
    assert connectors(reference)["interlock"] == ("J2",)
    lost = output_wires(reference).items() - output_wires(load_machine("walls-only")).items()
    assert {wire.name for _, wire in lost} == {"TO_HAND", "TURN_OVER"}


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("lift_ms = 900", "lfit_ms = 900", "no such key; did you mean mechanism.lift_ms?"),
        ("[buzzer]", "[buzer]", "no such key; did you mean buzzer?"),
        ("adc = [26, 27]", "adcs = [26, 27]", "trays.adcs: no such key; did you mean trays.adc?"),
        ("run = 20", "run = 15", "leds.run: GP15 is used twice: here and by buzzer.pin"),
        ("clock = 2", "clock = 28", "GP28 cannot serve as spi0.clock on an RP2040; use one of 2,"),
        ("transmit = 0", "transmit = 23", "GP23 cannot serve as uart0.transmit"),
        ("adc = [26, 27]", "adc = [26, 23]", "trays.adc[1]: GP23 cannot serve as trays.adc"),
        ("pin = 15", "pin = 25", "GP25 is not on the Pico's header"),
        ("pin = 15", "pin = 40", "buzzer.pin: must be 28 or less, not 40"),
        ("pin = 15", 'pin = "GP15"', "must be a whole number without quotes"),
        ("lift_ms = 900", "lift_ms = 60000", "must be 3000 or less, not 60000"),
        ("lid_ms = 800", "lid_ms = 0", "must be 300 or more, not 0"),
        ("kilobytes = 512", "kilobytes = 100", "fram.kilobytes: must be"),
        ('"cd74hc4067"', '"cd4051"', "trays.driver: must be"),
        ('"tile", "dark"', '"tile", "drak"', 'no such signal as "drak"; did you mean dark?'),
        ('"tile", "dark"', '"tile", "dark", "!tile"', 'has "tile" twice'),
        ('"to_hand"', '"spare"', "lacks to_hand"),
        ("first_byte = 20", "first_byte = 19", "byte 19 is used twice"),
        ("connector = 51", "connector = 44", "J44 is used twice"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, old, new, complaint):
    text = text_of("reference")
    line = text[: text.index(old)].count("\n") + 1
    error = refusal(tmp_path, text.replace(old, new, 1))
    english, japanese = (error.say(each).splitlines()[0] for each in (Language.EN, Language.JA))
    assert f"mine.toml: line {line}: " in english
    assert complaint in english
    assert f"mine.toml: {line}行目: " in japanese


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("0x49", "0x48", "trays.addresses: must have each of 0x48,"),
        ("0x48", "48", "trays.addresses: must have each of 0x48,"),
        (", 0x4B", "", "trays.addresses: must have each of 0x48,"),
        ("5000, 1000, 100", "100, 1000, 5000", "trays.steps: must go from the largest"),
        ("reference_ohms = 1000", "reference_ohms = 100000", "points: 500 to 4,000"),
        ("reference_ohms = 1000", "reference_ohms = 499", "points: 500 to 4,000"),
    ],
)
def test_resistor_trays_that_could_not_be_read_are_refused(tmp_path, old, new, complaint):
    text = text_of("score-unit")
    line = text[: text.index(old)].count("\n") + 1
    error = str(refusal(tmp_path, text.replace(old, new)))
    assert f"line {line}: " in error
    assert complaint in error


def test_a_part_needs_its_bus(tmp_path):
    error = refusal(tmp_path, without(text_of("reference"), "spi1"))
    assert "displays.bus: there is no [spi1]" in str(error)


@pytest.mark.parametrize("name", ["reference", "walls-only"])
@pytest.mark.parametrize("guard", ["lift_edge_clear", "hopper_edge_clear", "top_closed"])
@pytest.mark.parametrize("new", ['"spare"', '"!{}"'])
def test_no_safety_input_can_be_left_out_or_inverted(tmp_path, name, guard, new):
    error = str(refusal(tmp_path, text_of(name).replace(f'"{guard}"', new.format(guard))))
    assert guard in error
    assert "safety input" in error


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("motor_pulse = 14\n", "", "mechanism.motor_pulse: is missing"),
        ("enable = 9\n", "", "outputs.enable: is missing"),
        ("lift_ms = 900\n", "", "mechanism.lift_ms: is missing"),
        ("lift_ms = 900", 'lift_ms = "none"', "mechanism.lift_ms"),
        ("lift_ms = 900", "lift_ms = 900\ndeadline_ms = 0", "no such key"),
        ('"lift_up"', '"!lift_up"', "lift_up cannot be inverted"),
        ('"walls"', '"!walls"', "walls cannot be inverted"),
    ],
)
def test_nor_can_the_motor_pulse_a_deadline_or_the_outputs_off_level(tmp_path, old, new, complaint):
    assert complaint in str(refusal(tmp_path, text_of("reference").replace(old, new)))


@pytest.mark.parametrize(
    "section", ["mechanism", "inputs", "inputs.lift_sensors", "inputs.centre_sensors"]
)
def test_motors_cannot_stay_when_a_section_that_guards_them_goes(tmp_path, section):
    assert f"needs [{section}" in str(refusal(tmp_path, without(text_of("reference"), section)))


def test_no_machine_with_a_motor_can_take_presses_from_the_host(tmp_path):
    text = without(text_of("reference"), "inputs.panel", "trays")
    text += '\n[keys]\ndriver = "host"\n[trays]\ndriver = "host"\n'
    assert "keys.driver: a machine with a motor takes no presses" in str(refusal(tmp_path, text))


def test_a_file_saved_on_windows_in_capitals_is_the_same_machine_with_the_same_lines(tmp_path):
    text = "\ufeff" + text_of("walls-only").replace("\n", "\r\n").replace("driver", "Driver")
    text = text.replace("[fram]", "[FRAM]").replace('"tile"', '"TILE"')
    assert loaded(tmp_path, text, "walls-only") == load_machine("walls-only")
    line = text[: text.index("select = 5")].count("\n") + 1
    assert f"line {line}: fram.select" in str(refusal(tmp_path, text.replace("t = 5", "t = 99")))


@pytest.mark.parametrize(("stem", "name"), [("bare-pico", "my-bare-pico"), ("三番卓", "custom")])
def test_a_changed_file_never_goes_by_a_shipped_name(tmp_path, stem, name):
    assert loaded(tmp_path, text_of("bare-pico").replace("25", "2"), stem).name == name


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(RulesError, match=r"did you mean score-unit\?"):
        load_machine("scoreunit")
