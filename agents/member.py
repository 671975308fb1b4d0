"""A SPADE agent that exchanges signed, typed JSON with its team, always through the XMPP server."""

import asyncio
import contextlib
import hmac
import json
from collections import deque
from typing import Any, ClassVar

from pydantic import ValidationError
from slixmpp.exceptions import IqError, IqTimeout
from spade.agent import Agent
from spade.behaviour import CyclicBehaviour
from spade.container import Container
from spade.message import Message

from ..services.errors import LitdeckError
from ..services.runs.models import Handoff
from ..services.runs.trace import append_trace
from .access import Access
from .login import Login, Refused, unanswered
from .loopback import skip_authorities_on_loopback
from .messages import BODIES, Approval, Approved, Body, Changed
from .team import Team

_LOGIN_SECONDS = 40
_MOST_UNCONFIRMED = 20  # messages; about 2 s of what Prosody reads from a client by default
_LONGEST_BODY = 100_000  # characters; messages carry ids and counts


class _Inbox(CyclicBehaviour):
    async def run(self) -> None:
        if message := await self.queue.get():  # None wakes it to stop
            self.agent.open(message)


def _keep_running_loop() -> None:
    """SPADE remembers the first loop it saw, and switches to uvloop's policy, under which ours starts no subprocess."""
    policy = asyncio.get_event_loop_policy()
    Container().loop = asyncio.get_running_loop()
    asyncio.set_event_loop_policy(policy)


class Member(Agent):
    role: ClassVar[str]  # its name in plans and addresses

    def __init__(self, jid: str, password: str, team: Team) -> None:
        _keep_running_loop()
        skip_authorities_on_loopback()
        self._access = Access.to(team.address, team.run.settings)
        super().__init__(jid, password, port=team.address.port, verify_security=self._access.verifies)
        self.team = team
        self.run = team.run
        self.title = title_of(self.role)
        self._leaving = False
        self._login: Login | None = None
        self._inbox = _Inbox()
        self._outbox: deque[tuple[str, Body]] = deque()
        self._unconfirmed = 0
        self.container.unregister(jid)  # or messages within the process would skip the server

    @classmethod
    def credentials(cls, team: Team) -> tuple[str, str]:
        return Access.to(team.address, team.run.settings).credentials(f"{cls.role}-{team.suffix}")

    async def join(self) -> None:
        self.behaviours.clear()  # spade-bdi's own spins a core and takes plans from any sender
        self.add_behaviour(self._inbox)
        try:
            async with asyncio.timeout(_LOGIN_SECONDS):
                await self.start(auto_register=self._access.account is None)
        except Exception as error:
            cause = str(error) or f"no answer within {_LOGIN_SECONDS} s"
            refusal = error if isinstance(error, Refused) else unanswered(self._access, cause)
            raise LitdeckError(f"Could not log in to the XMPP server at {self.team.address}: {refusal}") from error

    async def _async_connect(self) -> None:
        self.client.add_event_handler("message", self._on_message)
        self._login = Login(self.client, self._access)
        await self._login.complete()

    async def setup(self) -> None:
        self.team.jids[self.role] = str(self.client.boundjid.full)
        self.client.add_event_handler("disconnected", self._on_disconnected)
        self.client.auto_authorize = None  # or a stranger could subscribe to the account
        self.client.send_presence(ppriority=-1)  # below zero, what is sent to the whole account passes it by
        await self._ping()  # the server now knows it

    async def _ping(self) -> None:
        with contextlib.suppress(IqError):  # an error is an answer too
            await self.client["xep_0199"].send_ping(self.jid.domain, timeout=_LOGIN_SECONDS)

    def _on_message(self, stanza: Any) -> None:
        """On a shared server anyone may write to an agent, and none of that concerns the run."""
        if stanza.xml.get("from") not in self.team.jids.values():
            return
        if stanza["type"] == "error":
            refusal = f"refused a message from {self.title} ({stanza['error']['condition']})"
            self.team.end(LitdeckError(f"The XMPP server at {self.team.address} {refusal}."))
        else:
            self._message_received(stanza)

    def _on_disconnected(self, _: Any) -> None:
        if not self._leaving:
            self.team.end(LitdeckError(f"Lost the connection to the XMPP server at {self.team.address}."))

    async def leave(self) -> None:
        self._leaving = True
        self._inbox.kill()
        if self._inbox.queue is not None:
            self._inbox.queue.put_nowait(None)
        if self.client is not None:
            self.client.cancel_connection_attempt()  # `stop` would leave it retrying
            self.client["xep_0199"].disable_keepalive()
            if self._login:
                await self._login.unregister()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.stop(), 3)
            self.client.abort()
            if sending := self.client._run_out_filters:  # slixmpp ends it only when the client is collected
                sending.cancel()
                await asyncio.gather(sending, return_exceptions=True)

    def tell(self, role: str, body: Body) -> None:
        if role not in self.team.jids:
            if not self.team.can_call_in(role):
                raise ValueError(f"there is no agent called {role}")
            self.team.start_job(self.title, self._tell_once_in(role, body))
            return
        self._keep_place(role, body)
        append_trace(self.run.folder.trace, "message", self.title, title_of(role), body)
        self._outbox.append((role, body))
        self._send_outbox()

    def _send_outbox(self) -> None:
        """No faster than the server reads: behind its rate limit, the last of a long queue would count as lost."""
        while self._outbox and self._unconfirmed < _MOST_UNCONFIRMED:
            self._send(*self._outbox.popleft())
            self._unconfirmed += 1
            if self._unconfirmed == _MOST_UNCONFIRMED:
                self.team.start_job(self.title, self._let_server_catch_up())

    async def _let_server_catch_up(self) -> None:
        with contextlib.suppress(IqTimeout):  # the team notices a silence
            await self._ping()
        self._unconfirmed = 0
        self._send_outbox()

    def _send(self, role: str, body: Body) -> None:
        text = json.dumps(body.model_dump(mode="json"))  # ASCII, as some characters would cut the connection
        number = self.team.note_sent(f"the message “{body.type}” from {self.title} to {title_of(role)}")
        metadata = {"type": body.type, "run": self.run.folder.path.name.encode("ascii", "replace").decode()}
        metadata |= {
            "role": self.role,
            "number": number,
            "signature": self.team.signature(self.role, role, number, text),
        }
        message = Message(to=self.team.jids[role], sender=self.team.jids[self.role], body=text, metadata=metadata)
        message.prepare(self.client).send()

    async def _tell_once_in(self, role: str, body: Body) -> None:
        await self.team.call_in([role])
        self.tell(role, body)

    def _keep_place(self, role: str, body: Body) -> None:
        if body.stage:
            self.run.enter(body.stage)
        if body.resumable:
            manifest = self.run.manifest
            manifest.handoff = Handoff(sender=self.role, to=role, message=body.model_dump(mode="json"))
            manifest.gate = body.gate if isinstance(body, Approval | Approved | Changed) else None
            self.run.save()

    def open(self, message: Any) -> None:
        if self.team.outcome.done():
            return
        try:
            self.receive(*self._read(message))
        except Exception as error:
            self.team.fail(self.title, error)

    def _read(self, message: Any) -> tuple[str, Body]:
        text = message.body or ""
        sender, number, signature = (message.get_metadata(key) or "" for key in ("role", "number", "signature"))
        refusal = f"The {self.title} agent received a malformed message"
        if len(text) > _LONGEST_BODY:
            raise LitdeckError(f"{refusal}: it is longer than {_LONGEST_BODY:,} characters.")
        try:
            body = BODIES.validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            raise LitdeckError(f"{refusal}: {fault['type'].replace('_', ' ')} at {list(fault['loc'])}.") from error
        expected = self.team.signature(sender, self.role, number, text)
        if not hmac.compare_digest(signature.encode(), expected.encode()) or not self.team.note_received(number):
            raise LitdeckError(f"{refusal}: no agent of this run sent it.")
        return sender, body

    def receive(self, sender: str, body: Body) -> None:
        raise NotImplementedError


def title_of(role: str) -> str:
    return role.title().replace("_", "")
