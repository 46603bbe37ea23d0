"""One seat in a league, or in each league of a contest, over as many connections as it takes."""

from __future__ import annotations

import random
from dataclasses import replace
from time import sleep

from ._console import Console
from ._errors import GNumberError, LinkLost, Stranger
from ._game import History, Past, Result, Standing, place
from ._http import HttpLink
from ._language import t
from ._link import Address, Link
from ._tcp import TcpLink
from ._tokens import new_token
from ._wire import Answer, Debrief, Finished, Join, Message, Refusal, Round, State, Welcome

_LONGEST_BACKOFF_SECONDS = 2.0
# Short, since the next heat may start at any moment.
_KNOCK_AGAIN_SECONDS = 0.1
_WAITING_FOR = {
    "waiting": t("Waiting for the league to start."),
    "paused": t("The league is paused. Waiting for the organiser to resume it."),
    "held": t("The league is held. Waiting for missing players to return, or for the organiser."),
}


class _JoinAgain(Exception):
    """Nothing has failed, but the bot needs a new connection."""


class Session:
    """Call ``next_round`` and ``answer`` in turn, until the first returns the standing."""

    def __init__(self, address: Address, join: Join, console: Console) -> None:
        self.past = Past()
        self._address = address
        self._join = join
        self._console = console
        self._link: Link | None = None
        self._admitted = False
        self._welcome: Welcome | None = None
        self._state = ""
        self._open: Round | None = None
        self._answer: Answer | None = None
        self._standing: Standing | None = None
        self._heats: list[Standing] = []
        self._run = new_token()
        self._joins = 0
        self._knows_server = False
        self._failures = 0
        self._told_of_outage = False
        self._late = 0
        # Its own generator, so that an outage does not change the numbers of a seeded bot.
        self._jitter = random.Random()

    def next_round(self) -> History | Standing:
        while self._standing is None:
            try:
                # All the news first: a round that it shows to be closed is not worth a thought.
                for message in self._connected().receive():
                    self._handle(message)
                if history := self._history_to_play():
                    return history
            except _JoinAgain:
                self.close()
                self._failures = 0
            except (LinkLost, Stranger, OSError) as error:
                self._back_off(error)
        return self._standing

    def answer(self, round: int, numbers: tuple[float, ...] | None) -> None:
        """Plays the round, or with ``None`` passes it."""
        self._answer = Answer(round, numbers)
        try:
            self._connected().send(self._answer)
        except (LinkLost, Stranger, OSError) as error:
            self._back_off(error)

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link, self._admitted, self._open = None, False, None

    def _connected(self) -> Link:
        if self._link is None:
            self._joins += 1
            join = replace(self._join, after=self.past.played, attempt={"run": self._run, "number": self._joins})
            self._link = (TcpLink if self._address.scheme == "tcp" else HttpLink)(self._address, join)
        return self._link

    def _history_to_play(self) -> History | None:
        open, self._open = self._open, None
        if open is None or self._welcome is None or self._standing:
            return None
        if self._answer and self._answer.round == open.round:
            # Asked again, so the answer never arrived. The bot is not made to think twice.
            self._connected().send(self._answer)
            return None
        return self.past.history(open.round, self._welcome.seat, open.seats, open.left_ms, self._welcome.settings)

    def _handle(self, message: Message) -> None:
        if isinstance(message, (Welcome, Refusal)):
            self._knows_server = True
        if isinstance(message, Welcome):
            self._admit(message)
        elif isinstance(message, Refusal):
            (self._refused if self._admitted else self._turned_away)(message)
        elif self._welcome is None:
            raise LinkLost(t("the server skipped its welcome"))
        elif isinstance(message, Result):
            self._learn(message, self._welcome)
        elif isinstance(message, Round):
            self._open = message
        elif isinstance(message, State):
            self._welcome = replace(self._welcome, settings=message.settings or self._welcome.settings)
            self._enter_state(message.state)
        elif isinstance(message, Debrief):
            for line in message.lines:
                self._console.tell(line)
        else:
            self._finish(_standing(message, self._welcome), self._welcome)

    def _finish(self, standing: Standing, welcome: Welcome) -> None:
        if not welcome.heat:
            self._standing = standing
            return
        self._heats.append(standing)
        rank = place(standing.rank, standing.seats)
        self._console.tell(
            t("{heat}: {place} with a score of {score}.", heat=welcome.heat, place=rank, score=standing.score)
        )
        self._return_to_door(welcome.heat.id)

    def _return_to_door(self, contest: str) -> None:
        self._join = replace(self._join, league=contest, uid=None)
        self.past, self._answer, self._state = Past(), None, ""
        self._console.live("")
        raise _JoinAgain

    def _turned_away(self, refusal: Refusal) -> None:
        """The id of a contest is a door: it leads to one league in each heat, and at last tells the bot its place."""
        heat = self._welcome.heat if self._welcome else None
        if refusal.code == "not_running" and refusal.retry:
            if refusal.message != self._state:
                self._console.tell(refusal.message)
            self._state = refusal.message
            sleep(_KNOCK_AGAIN_SECONDS)
            raise _JoinAgain
        if refusal.code == "not_running" and (refusal.place or self._heats):
            for line in refusal.advice:
                self._console.tell(line)
            wins, played = sum(heat.wins for heat in self._heats), sum(heat.played for heat in self._heats)
            self._standing = replace(refusal.place, wins=wins, played=played) if refusal.place else self._heats[-1]
        elif refusal.code == "not_found" and heat and self._join.uid:
            self._return_to_door(heat.id)  # The organiser has discarded the heat.
        else:
            raise LinkLost(refusal.message) if refusal.retry else GNumberError(refusal.message, refusal.code)

    def _admit(self, welcome: Welcome) -> None:
        if self._join.uid is None:
            joined = t(
                "Joined {league} as {name}. Watch it at {url}",
                league=welcome.league,
                name=welcome.name,
                url=welcome.url,
            )
            self._console.tell(t("{heat}: {news}", heat=welcome.heat, news=joined) if welcome.heat else joined)
        elif self._told_of_outage:
            self._console.tell(t("Back in the league."))
        self._welcome, self._admitted, self._told_of_outage = welcome, True, False
        self._join = Join(
            welcome.league, welcome.token, uid=welcome.uid, debrief=self._join.debrief, lang=self._join.lang
        )
        if welcome.played < self.past.played:
            self._answer = None
        if self.past.is_useless_at(welcome.played):
            self.past = Past(leading_up_to=welcome.played)
            raise _JoinAgain
        # A league in play proves the link by its next result. A welcome alone may be followed by the same failure.
        if welcome.state in ("waiting", "paused"):
            self._failures = min(self._failures, 1)
        self._enter_state(welcome.state)

    def _learn(self, result: Result, welcome: Welcome) -> None:
        if result.round <= self.past.played:
            return
        if result.round > self.past.played + 1:
            raise LinkLost(t("a result went missing"))
        self.past.add(result)
        self._failures, self._open = 0, None
        seats = len(result.points)
        rounds = welcome.settings.rounds
        played = (
            t("round {round} of {rounds}", round=result.round, rounds=rounds)
            if rounds
            else t("round {round}", round=result.round)
        )
        has_rank = welcome.seat < seats and self.past.knows_scores
        rank = f"   {place(self.past.rank(welcome.seat, seats), seats)}" if has_rank else ""
        g = t("G = {g}", g=f"{result.g:.4g}")
        self._console.live(f"{played}   {g}{rank}   ")

    def _enter_state(self, state: str) -> None:
        if state != self._state and state in _WAITING_FOR:
            self._console.tell(_WAITING_FOR[state])
        self._state = state

    def _refused(self, refusal: Refusal) -> None:
        if refusal.code == "replaced":
            raise GNumberError(refusal.message, refusal.code)
        if refusal.code in ("unauthorized", "not_found"):
            raise LinkLost(refusal.message)  # The answer to a new join says whether it is for good.
        if refusal.code == "late":
            self._late += 1
            if str(self._late).rstrip("0") == "1":
                self._console.warn(
                    t("{refusal} (late rounds so far: {count})", refusal=refusal.message, count=self._late)
                )
        elif refusal.code == "not_running":
            pass  # The round is announced again when the league goes on.
        elif refusal.retry:
            raise LinkLost(refusal.message)
        else:
            self._console.warn(t("The server refused: {refusal}", refusal=refusal.message))
            # Sending the same again would only be refused again.
            if self._answer and refusal.round in (None, self._answer.round):
                self._answer = Answer(self._answer.round, None)

    def _back_off(self, error: Exception) -> None:
        self.close()
        if isinstance(error, Stranger) and not self._knows_server:
            raise GNumberError(str(error)) from None
        self._failures += 1
        # One failure is not news: idle connections get closed all the time.
        if self._failures == 2:
            self._told_of_outage = True
            reason = (getattr(error, "strerror", None) or str(error)).rstrip(".。")
            waiting = t("Waiting for the server at {server} ({reason}).", server=self._address, reason=reason)
            if not self._knows_server:
                waiting = t("{waiting} Is it running, and is that its address?", waiting=waiting)
            self._console.warn(waiting)
        if self._failures > 1:
            longest = min(_LONGEST_BACKOFF_SECONDS, 0.025 * 2 ** min(self._failures, 10))
            sleep(self._jitter.uniform(longest / 2, longest))


def _standing(finished: Finished, welcome: Welcome) -> Standing:
    for row in finished.rankings:
        if row.seat == welcome.seat:
            return Standing(row.name, row.rank, len(finished.rankings), row.score, row.wins, row.played, welcome.url)
    raise GNumberError(
        t("The league has finished, and {name} is no longer in it. Ask the organiser.", name=welcome.name)
    )
