"""Running the installed command as a user does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

LITDECK = str(Path(sys.executable).with_name("litdeck"))
CHECKOUT = Path(__file__).resolve().parents[2]

# Brings up loopback (SIOCSIFFLAGS with IFF_UP), then becomes the command.
_LOOPBACK_UP = (
    "import fcntl, os, socket, struct, sys;"
    "fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 1));"
    "os.execv(sys.argv[1], sys.argv[1:])"
)


def only_loopback():
    """A prefix that runs a command in a network namespace with nothing but loopback."""
    prefix = ["unshare", "--map-root-user", "--net", sys.executable, "-c", _LOOPBACK_UP]
    try:
        subprocess.run([*prefix, sys.executable, "-c", ""], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this machine allows no network namespace")
    return prefix


def run(*command, cwd, **environment):
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=230,
    )


def litdeck(*arguments, cwd, **environment):
    return run(LITDECK, *arguments, cwd=cwd, **environment)
