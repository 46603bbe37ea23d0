"""`gnumber sim --submissions` against a real server with its own runner."""

import json
import urllib.request

from grading import python_bot, write

from harness import ADMIN_TOKEN, GNUMBER, Lab, free_ports, wait_until

SEEDED = "import json, random"
RESEED = "state = json.loads(line)\nrandom.seed(f\"{state['seed']} {state['round']}\")"
BOTS = {
    "ada.py": python_bot("random.uniform(5, 25)", SEEDED, RESEED),
    "bo.py": python_bot("random.uniform(1, 12)", SEEDED, RESEED),
    "cy.py": python_bot(4),
    "di.py": python_bot(9),
    "ed.py": python_bot(15),
    "broken.py": python_bot("undefined_name"),
}


def test_the_same_hand_ins_settings_and_seed_give_the_same_standings_on_a_server_and_in_sim(lab: Lab) -> None:
    write(lab.folder / "in", BOTS)
    port = free_ports(1)[0]
    url = f"http://127.0.0.1:{port}"
    env = {"GNUMBER_ADMIN_TOKEN": ADMIN_TOKEN}
    env |= lab.only_python()
    lab.start(GNUMBER, "serve", "--runner", "--http", port, "--tcp", 0, env=env).says("taking work")

    def call(path: str, body: object = None) -> dict:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{url}/v1/contests{path}", data, {"Authorization": f"Bearer {ADMIN_TOKEN}"})
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    call("", {"id": "cup", "play": "hosted", "heats": 4, "seed": 77, "league": {"rounds": 40}})
    # The seats are in another order than the folder's files.
    for file in sorted(BOTS, reverse=True):
        token = call("/cup/players", {"name": file.removesuffix(".py")})["token"]
        hand_in = lab.start(GNUMBER, "hand-in", f"in/{file}", "--server", url, "--token", token)
        hand_in.ends(1 if file == "broken.py" else 0)
    call("/cup/start", {})
    wait_until(lambda: call("/cup")["state"] == "finished")

    sim = lab.start(GNUMBER, "sim", "--submissions", "in", "--repeat", 4, "--seed", 77, "--rounds", 40, "--json")
    offline = figures(json.loads(sim.ends().stdout))
    assert offline == figures(call("/cup/rankings"))
    assert len({row["score"] for row in offline.values()}) >= 3, "equal scores would show nothing"


def figures(answer: dict) -> dict:
    rows = {}
    for row in answer["rankings"]:
        rows[row["name"]] = {key: row[key] for key in ("rank", "score", "score_interval", "leagues")}
    return rows
