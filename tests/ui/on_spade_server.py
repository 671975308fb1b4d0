"""Start `spade run`, and run the given command against it twice."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path


def wait_for(server):
    while server.poll() is None:
        try:
            return socket.create_connection(("127.0.0.1", 5222)).close()
        except ConnectionError:
            time.sleep(0.2)
    sys.exit("spade run stopped")


if __name__ == "__main__":
    spade = Path(sys.executable).with_name("spade")
    with subprocess.Popen([spade, "run", "--host", "localhost"], stderr=subprocess.DEVNULL, process_group=0) as server:
        try:
            wait_for(server)
            for address in ("localhost:5222", "127.0.0.1:5222"):
                subprocess.run([*sys.argv[1:], "--xmpp", address], check=True, timeout=100)
        finally:
            os.killpg(server.pid, signal.SIGKILL)  # with the processes that it forked
