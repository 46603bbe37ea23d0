"""The fixtures, which the Rust crates are tested on too."""

import json

from harness import ROOT
from scripted import fixture

from gnumber import Result, Settings, Standing
from gnumber._link import Address
from gnumber._proxy import Proxy, is_local, proxy_for
from gnumber._tokens import kept_token
from gnumber._wire import Answer, Join, Refusal, Round, decode, encode, parse


def test_client_messages_are_written_as_the_fixtures_have_them():
    messages = [
        Join("main", "a-token-of-twenty-four-characters", "小明"),
        Answer(1, (10.0,)),
        Answer(2, (5e-324, 99.99999999999999)),
    ]
    assert [decode(encode(message.fields())) for message in messages] == fixture("client-messages")


def test_results_are_read_to_the_bit():
    assert [parse("result", fields) for fields in fixture("server-messages") if fields["type"] == "result"] == [
        Result(1, 12.36, ((30.0,), (20.0,), (10.0,)), (0, 0, 1), (2,), ()),
        Result(2, 12.36, ((5e-324,), (40.0,), None), (1, 0, 0), (0,), (), wildcard=20.0),
    ]


def test_the_server_messages_play_as_a_league(script):
    messages = fixture("server-messages")
    peer = script.start()
    peer.send(*messages[:3])
    assert peer.receive() == fixture("client-messages")[1]
    peer.send(*messages[3:])
    assert script.outcome() == Standing("小明", 1, 3, 1, 1, 1, "http://127.0.0.1:6180/leagues/main")
    (history,) = script.asked
    assert (history.round, history.seat, history.seats, history.left_ms, history.g) == (1, 2, 3, 1000, [])
    assert history.settings == Settings(rounds=2, wildcard=0.5)


def test_a_newer_server_is_understood_as_far_as_it_can_be():
    assert [parse(fields["type"], fields) for fields in fixture("newer-server-messages")] == [
        None,
        Round(7, 250, 4),
        Refusal("too_clever", "A code that this client has never seen.", True, None),
    ]


def client_fixture(name):
    return json.loads((ROOT / f"bot-sdk/fixtures/{name}.json").read_text(encoding="utf-8"))


def test_a_token_is_saved_where_every_client_looks(lab):
    for row in client_fixture("token-files"):
        token = kept_token(Address.parse(f"tcp://{row['host']}"), row["name"])
        assert (lab.folder / "home/tokens" / row["file"]).read_text().strip() == token


def test_the_local_hosts_are_those_of_every_client():
    for kind, hosts in client_fixture("local-hosts").items():
        for host in hosts:
            assert is_local(Address.parse(f"http://{host}").host) == (kind == "local"), host


def test_a_distant_server_is_reached_through_its_schemes_proxy_unless_it_is_exempt(monkeypatch):
    monkeypatch.setattr("os.environ", {"https_proxy": "ada:a%40b@proxy:3128", "NO_PROXY": "x, .uni.example"})
    proxies = [
        proxy_for(Address.parse(url)) for url in ("https://a.example", "http://a.example", "https://a.uni.example")
    ]
    assert proxies == [Proxy("proxy", 3128, {"Proxy-Authorization": "Basic YWRhOmFAYg=="}), None, None]
