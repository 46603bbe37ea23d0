"""`gnumber hand-in`, against a real server with its own runner."""

import json
import urllib.request

from grading import python_bot, write

from harness import ADMIN_TOKEN, GNUMBER, free_ports, wait_until


def test_a_student_hands_in_a_starter_and_hears_what_is_wrong_with_her_next_version(lab):
    port = free_ports(1)[0]
    url, env = f"http://127.0.0.1:{port}", {"GNUMBER_ADMIN_TOKEN": ADMIN_TOKEN}
    env |= lab.only_python()
    lab.start(GNUMBER, "serve", "--runner", "--http", port, "--tcp", 0, env=env).says("taking work")

    def post(path, body):
        request = urllib.request.Request(
            url + path, json.dumps(body).encode(), {"Authorization": f"Bearer {ADMIN_TOKEN}"}
        )
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def hand_in(*words):
        return lab.start(GNUMBER, "hand-in", "--server", url, *words)

    post("/v1/contests", {"id": "cup", "play": "hosted"})
    token = post("/v1/contests/cup/players", {"name": "ida"})["token"]
    lab.start(GNUMBER, "new", "python", "mine").ends()
    assert "--token" in hand_in("mine").ends(2).stderr
    write(lab.folder, {"mine/gnumber-token.txt": token + "\r\n", "next.py": python_bot("undefined_name")})
    assert "Version 1 is ready" in hand_in("mine").ends().stdout
    failed = hand_in("next.py", "--token", token).ends(1)
    assert "undefined_name" in failed.stdout and "Version 2 cannot play" in failed.stderr
    in_chinese = {"Authorization": f"Bearer {token}", "Accept-Language": "zh"}
    with urllib.request.urlopen(
        urllib.request.Request(f"{url}/v1/contests/cup/players/0/code", None, in_chinese)
    ) as it:
        problem = json.load(it)["problem"]
    assert problem.startswith("程序错过了") and "undefined_name" in problem
    assert "no seat" in hand_in("mine", "--contest", "other").ends(1).stderr


def test_a_saved_runners_token_goes_only_to_the_server_that_saved_it(lab):
    ours, theirs = free_ports(2)
    lab.start(GNUMBER, "serve", "--http", ours, "--tcp", 0)
    wait_until((lab.folder / "home/runner-token").exists)
    lab.start(GNUMBER, "serve", "--http", theirs, "--tcp", 0, env={"GNUMBER_HOME": str(lab.folder / "theirs")})
    refused = lab.start(GNUMBER, "runner", "--server", f"http://127.0.0.1:{theirs}", env=lab.only_python()).ends(1)
    assert "needs its server's token" in refused.stderr and "taking work" not in refused.stderr
    lab.start(GNUMBER, "runner", "--server", f"http://127.0.0.1:{ours}", "--once", env=lab.only_python()).ends()
