"""A bot in the earliest manner. Its library checks the Swagger file, and every answer against it."""

import sys
import time

from bravado.client import SwaggerClient

host, room = sys.argv[1], int(sys.argv[2])
client = SwaggerClient.from_url(host + "//swagger/v1/swagger.json")
api = client.Default

uid = api.Default_NewUser(nickName="bravado").response().result.userId
while (state := api.Default_GetState(uid=uid, roomid=room).response().result).state != 2:
    if state.state == 0 and not state.hasSubmitted:
        golden = api.Default_GetTodayGoldenList(roomid=room).response().result.goldenNumberList
        api.Default_Submit(uid=uid, rid=state.roundId, n1=str(golden[-1] / 2 if golden else 10), n2="0").response()
    else:
        time.sleep(0.1)

for route in ("History", "TodayNumbers"):
    getattr(client.GoldenNumber, route)(roomid=room).response()
scores = client.GoldenNumber.TodayScore(roomid=room).response().result.scoreList
print(next(entry.score for entry in scores if entry.userId == uid))
