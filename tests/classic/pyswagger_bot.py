"""A bot in the classic manner: it builds its client from the Swagger file, polls, and sleeps. Runs on Python 3.6.

Arguments: the host, and the room. It prints the sum of its scores.
"""

import base64
import hashlib
import random
import sys
import time
from pathlib import Path

from pyswagger import App
from pyswagger.contrib.client.requests import Client

host, room = sys.argv[1], int(sys.argv[2])
app, client = App.create(host + "//swagger/v1/swagger.json"), Client()


def ask(route, status=200, **parameters):
    response = client.request(app.op[route](**parameters))
    assert response.status == status, response.raw
    return response.data


def play(uid, state):
    golden = ask("TodayGoldenList", roomid=room).goldenNumberList
    move = {"uid": uid, "rid": state.roundId, "n1": str(golden[-1] if golden else 20)}
    if state.numbers == 2:
        move["n2"] = str(random.uniform(1, 99))
    if state.enabledToken:
        signed = uid + state.roundId + Path("token.txt").read_text()
        move["token"] = base64.b64encode(hashlib.sha256(signed.encode()).digest()).decode()
    response = client.request(app.op["Submit"](**move))
    assert response.data == {} if response.status == 200 else response.data.message


assert ask("User", status=400, uid="3f2504e0-4f89-41d3-9a0c-0305e82c3301").message == "Invalid uid"
uid = ask("NewUser", nickName="AI Player").userId
assert ask("NickName", uid=uid, nickName="AI Player 明").nickName == ask("User", uid=uid).nickName == "AI Player 明"
if room < 0:
    room = ask("NewRoom", uid=uid, numbers=2, duration=3, userCount=0, roundCount=2, manuallyStart=1).roomId
    ask("StartGame", uid=uid, roomid=room)

while True:
    state = ask("State", uid=uid, roomid=room)
    if state.state == 2:
        break
    if state.state == 0 and not state.hasSubmitted:
        play(uid, state)
    else:
        time.sleep(0.1 if state.maxUserCount else state.leftTime + 1)

history = ask("History", roomid=room, count=100)
score = sum(entry.score for past in history.rounds for entry in past.userNumbers if entry.userId == uid)
assert uid in history.nickNames
assert [entry.score for entry in ask("TodayScore", roomid=room).scoreList if entry.userId == uid] == [score]
assert ask("TodayNumbers", roomid=room, roundCount=-1).numberList[0].number1 > 0
print(score)
