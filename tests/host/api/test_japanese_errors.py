"""Sends every route what it cannot use, and reads each refusal in Japanese."""

import re

import pytest

from jantaku.language import Language
from jantaku.rules.loader import load_rules
from jantaku.rules.problems import RulesError
from tests.host.api.counter import ron

WRONG = (None, "", "あ", "あ\nあ", "あ" * 500, -1, 1.5, 10**30, True, [], [None], {}, {"あ": 1})
ENGLISH = re.compile(r"(?!QR|PC|CSV|UTF|TOML)\b[A-Za-z_]{2,}", re.ASCII)


def properties(schema, schemas):
    """Returns the keys of a body, and of each kind that it may be."""
    schema = schemas.get(schema.get("$ref", "").rpartition("/")[2], schema)
    kinds = [properties(each, schemas) for each in schema.get("anyOf", ())]
    return {*schema.get("properties", ()), *(key for kind in kinds for key in kind)}


def bad_requests(document):
    for path, operations in document["paths"].items():
        url = re.sub(r"{\w+}", "1", path.removeprefix("/api/v1"))
        for method, operation in operations.items():
            if "{" in path:
                for wrong in ("あ", "999"):
                    yield method, re.sub(r"{\w+}", wrong, path.removeprefix("/api/v1")), {}
            query = [
                each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"
            ]
            if query:
                yield method, url, {"params": dict.fromkeys(query, "あ")}
            content = operation.get("requestBody", {}).get("content", {})
            if body := content.get("application/json"):
                yield (
                    method,
                    url,
                    {"content": b"{", "headers": {"Content-Type": "application/json"}},
                )
                keys = properties(body["schema"], document["components"]["schemas"])
                for wrong in WRONG:
                    yield method, url, {"json": dict.fromkeys(keys, wrong)}


def test_no_refusal_of_a_request_has_english(counter):
    api = counter.client("admin")
    api.headers["Accept-Language"] = "ja"
    api.new_game()
    requests = list(bad_requests(api.get(f"{counter.url}/openapi.json").json()))
    requests += [("GET", "/nothing", {}), ("PUT", "/games", {})]
    events = [ron(1, 1, 1), ron(0, 1, 1, None), ron(0, 1, 1, 35), ron(0, 1, None, None)]
    events += [{"type": kind} for kind in ("adjust", "draw", "あ", "stop")]
    events += [{"type": "abort", "reason": "no_replacement"}, {"type": "end", "deposits": 0}, {}]
    requests += [("POST", "/games/1/events", {"json": {"revision": 1, "event": e}}) for e in events]
    details = set()
    for method, url, options in requests:
        with api.stream(method, url, **options) as response:
            if response.is_error:
                response.read()
                details.add(response.json()["detail"])
    assert len(details) > 100
    assert sorted(detail for detail in details if ENGLISH.search(detail)) == []


def test_a_field_is_called_by_its_label(api):
    answer = api.post("/players", json={"name": " "}, headers={"Accept-Language": "ja"})
    assert answer.json()["detail"] == "入力が正しくありません。名前：入力してください。"


@pytest.mark.parametrize("text", ["\nあ = 1", "a = '", "[a]\n[a]"])
def test_a_file_that_is_not_toml_is_refused_without_the_parsers_english(tmp_path, text):
    (path := tmp_path / "house.toml").write_text(text, encoding="utf-8")
    with pytest.raises(RulesError) as raised:
        load_rules(path)
    said = raised.value.problems[0].words.say(Language.JA)
    assert re.search("2行目|末尾", said)
    assert not ENGLISH.search(said)
