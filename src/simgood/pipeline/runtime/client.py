"""Handing a job to the run's `server`. Every job starts here, so this imports next to nothing."""

import marshal
import os
import signal
import socket
import sys

ADDRESS = "SIMGOOD_SERVER"  # the variable that holds the path of the server's socket
STREAMS = (0, 1, 2)


def hand_over(words: list[str], address: str | None) -> int | None:
    """The job's exit status once it has ended, or None if there is no server to run it."""
    if not address:
        return None
    with socket.socket(socket.AF_UNIX) as server:
        if server.connect_ex(address):
            return None
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the job, which tidies up
        try:
            socket.send_fds(server, [b"."], STREAMS)
            server.sendall(marshal.dumps((words, os.getcwd(), dict(os.environ))))  # noqa: PTH109
            status = server.makefile("rb").read()
        except ConnectionError:
            status = b""
    if not status:
        sys.exit("The job's process was killed. If not by you, it may have run out of memory.")
    return int(status)
