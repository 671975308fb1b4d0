"""A SPADE agent that exchanges signed, typed JSON with its team, always through the XMPP server."""

import asyncio
import contextlib
import hmac
import json
import secrets
from typing import Any, ClassVar

from pydantic import ValidationError
from spade.agent import Agent
from spade.behaviour import CyclicBehaviour
from spade.container import Container
from spade.message import Message

from ..services.errors import LitdeckError
from ..services.runs.models import Handoff
from ..services.runs.trace import append_trace
from .loopback import skip_authorities_on_loopback
from .messages import BODIES, Approval, Approved, Body, Changed
from .team import Team

_LOGIN_SECONDS = 40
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
        super().__init__(jid, password, port=team.address.port, verify_security=not team.address.is_loopback)
        self.team = team
        self.run = team.run
        self.title = title_of(self.role)
        self._leaving = False
        self._inbox = _Inbox()
        self.container.unregister(jid)  # or messages within the process would skip the server

    @classmethod
    def credentials(cls, team: Team) -> tuple[str, str]:
        return f"{cls.role}-{team.suffix}@{team.address.domain}", secrets.token_urlsafe(24)

    async def join(self) -> None:
        self.behaviours.clear()  # spade-bdi's own spins a core and takes plans from any sender
        self.add_behaviour(self._inbox)
        try:
            await asyncio.wait_for(self.start(), _LOGIN_SECONDS)
        except Exception as error:
            cause = str(error) or f"no answer within {_LOGIN_SECONDS} s"
            way_out = "Start it with `spade run --host localhost`, or leave out --xmpp to use the embedded one."
            raise LitdeckError(
                f"Could not log in to the XMPP server at {self.team.address}: {cause.rstrip('.')}. "
                + (way_out if self.run.settings.xmpp else "Try again when the machine is less busy.")
            ) from error

    async def _async_connect(self) -> None:
        """Left alone, SPADE dials the JID's domain and not the given host, and retries a refusal for ever."""
        client, address = self.client, (self.team.address.host, self.team.address.port)
        client.add_event_handler("connecting", lambda _: setattr(client, "custom_address", address))
        client.add_event_handler("connection_failed", lambda _: client.disconnected_event.set())
        await super()._async_connect()

    async def setup(self) -> None:
        self.team.jids[self.role] = str(self.client.boundjid.bare)
        self.client.add_event_handler("disconnected", self._on_disconnected)
        self.client.send_presence(ppriority=1)
        await self.client["xep_0199"].send_ping(self.jid.domain, timeout=_LOGIN_SECONDS)  # the server now knows it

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
