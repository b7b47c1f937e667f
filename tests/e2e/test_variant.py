"""A new variant needs no edit beyond its own file."""

import json
from pathlib import Path

import requests

from tests.support.servers import DEATHDECK, Server, clean_env, run

VARIANT = {"PYTHONPATH": str(Path(__file__).with_name("variant"))}


def test_a_registered_variant_is_dealt_served_documented_and_played(site):
    settings = {"data_dir": site.folder / "data", "api_processes": 1}
    url = site.run(Server("serve", site.folder, settings, env=clean_env(**VARIANT))).ready().url

    def ask(path, body=None, token=""):
        """Not through `Client`, which holds answers to the committed contract."""
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {token}"}
        answer = requests.request(method, url + path, json=body, headers=headers)
        assert answer.ok, answer.text
        return answer.json()

    position = ask("/v1/games/little-death/deal", {"options": {"kills": 0}})["position"]
    sizes = [len(position["hands"][0]), len(position["table"]["piles"]), len(position["stock"])]
    assert sizes == [6, 2, 40]
    game = ask("/v1/games/little-death")
    assert (game["options"][0]["name"], game["rules"][-1]["id"]) == ("kills", "S1")
    schemas = ask("/openapi.json")["components"]["schemas"]
    assert "little-death" in schemas["GameId"]["enum"]
    assert schemas["Options"]["properties"]["kills"]["maximum"] == 1

    seats = [{"kind": "bot", "level": "medium"}] * 3
    made = ask("/v1/matches", {"game": "little-death", "seats": seats, "options": {"max_deals": 2}})
    path, view = f"/v1/matches/{made['match']['id']}", made["match"]
    while view["status"] != "finished":
        view = ask(f"{path}?after={view['version']}&wait=30", token=made["watch_token"])
        assert view["events"], "the bots have stalled"
    metrics = requests.get(f"{url}/metrics").text
    assert "deathdeck_bot_failures_total 0.0" in metrics

    record = site.folder / "record.json"
    record.write_text(json.dumps(ask(f"{path}/record", token=made["watch_token"])))
    assert "The record is sound: little-death" in run(DEATHDECK, "verify", record, **VARIANT)
