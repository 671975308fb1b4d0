"""Log in to a Prosody at an address that is not loopback's, without and with its authority, and print both outcomes.

Only for a network namespace that has nothing but `lo`, which gets that address.
"""

import asyncio
import fcntl
import socket
import struct
import sys
from pathlib import Path

from litdeck.agents.standalone import try_agents
from litdeck.config import Settings
from litdeck.services.errors import LitdeckError
from litdeck.tests.prosody import ACCOUNT, PASSWORD, Prosody

HOST = "192.0.2.7"  # kept for documentation

if __name__ == "__main__":
    assert not Path("/proc/net/route").read_text().splitlines()[1:], "this network leads somewhere"
    with socket.socket() as handle:  # SIOCSIFADDR
        fcntl.ioctl(handle, 0x8916, struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton(HOST)))
    with Prosody(Path(sys.argv[1]), HOST) as server:
        for authority in (None, server.authority.file):
            settings = Settings(xmpp=server.address, xmpp_account=ACCOUNT, xmpp_password=PASSWORD, xmpp_ca=authority)
            try:
                print(asyncio.run(try_agents(settings, None)))
            except LitdeckError as error:
                print(error)
