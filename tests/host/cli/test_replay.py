import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from jantaku.cli.main import app
from jantaku.game.record import MAX_RECORD_BYTES
from tests.host.game.records import ron

GOOD = json.dumps({"rules": "zoo-4p", "events": [ron(0, 1, 5)]}).encode()


def replay(data, *flags):
    return CliRunner().invoke(app, ["replay", "-", *flags], input=data)


def outcomes(result):
    answers = map(json.loads, result.stdout.splitlines())
    return [answer["error"]["code"] if "error" in answer else answer["round"] for answer in answers]


def test_a_file_from_notepad_with_blank_lines_reads_the_same():
    result = replay(b"\xef\xbb\xbf" + GOOD + b"\r\n\r\n  \r\n" + GOOD, "--json")
    assert (result.exit_code, result.stdout) == (0, replay(GOOD, "--json").stdout * 2)


def test_a_bad_record_gets_one_line_and_does_not_stop_the_rest():
    too_long, unknown = b"x" * (3 * MAX_RECORD_BYTES), GOOD.replace(b"zoo-4p", b"zoo")
    result = replay(b"\n".join([b"\xff", GOOD, too_long, unknown, GOOD]), "--json")
    assert result.exit_code == 1
    assert outcomes(result) == ["invalid_record", "E2", "invalid_record", "invalid_record", "E2"]


def test_an_empty_file_is_a_failure():
    result = replay(b"\n", "--json")
    assert (result.stdout, result.stderr) == ("", "The file holds no records.\n")
    assert result.exit_code == 1


@pytest.mark.parametrize("indent", [0, 2, "\t"])
def test_records_that_are_folded_over_lines_read_the_same(indent):
    folded = json.dumps(json.loads(GOOD), indent=indent).encode()
    result = replay(b"\n".join([folded, folded.replace(b"\n", b"\r\n\r\n"), GOOD]), "--json")
    assert (result.exit_code, result.stdout) == (0, replay(GOOD, "--json").stdout * 3)


def test_a_record_that_is_cut_short_anywhere_takes_no_other_with_it():
    folded = json.dumps(json.loads(GOOD), indent=2).encode()
    pairs = [(GOOD[:end], GOOD) for end in range(1, len(GOOD))]
    pairs += [(folded[:end], folded) for end in range(5, len(folded))]
    result = replay(b"\n".join(part for pair in pairs for part in pair), "--json")
    assert outcomes(result) == ["invalid_record", "E2"] * len(pairs)


def test_a_whole_number_may_have_a_decimal_point():
    written = re.sub(rb": (\d)", rb": \1.0", GOOD)
    assert b'"seat": 1.0' in written
    assert replay(written, "--json").stdout == replay(GOOD, "--json").stdout


def test_a_record_may_name_a_rules_file(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text("game.starting_score = 30000")
    result = replay(json.dumps({"rules": str(path), "events": []}), "--json")
    assert json.loads(result.stdout)["scores"] == [30000] * 4


def test_without_json_it_prints_score_sheets_and_numbers_the_bad_lines():
    result = replay(GOOD + b"\n\n{}", "--lang", "ja")
    assert re.search(r"席0 → 席1 和了 +-8,000 +\+8,000", result.stdout)
    assert result.stderr.startswith("3行目: rules")
    assert result.exit_code == 1


def test_the_documented_record_gives_the_documented_answer():
    page = (Path(__file__).parents[3] / "docs/records.md").read_text("utf-8")
    record, printed = re.findall(r"```json\n(.*?)```", page, re.DOTALL)[:2]
    got, answer = json.loads(replay(record, "--json").stdout), json.loads(printed)
    assert {key: got[key] for key in answer} == answer
