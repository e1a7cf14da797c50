"""A process that loads libraries once, and forks for each command that a `client` hands over.

A fork has its client's streams, folder and environment, and nothing that it does reaches another.
"""

import atexit
import gc
import marshal
import multiprocessing
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from simgood.pipeline.runtime.client import STREAMS


class Command(NamedTuple):
    streams: list[int]
    words: list[str]
    folder: str
    environment: dict[str, str]


Step = Callable[[Command], None]


def launch(*arguments: str) -> str:
    """Start a Python program that calls `serve`, and return its address. It ends when we do."""
    words = [sys.executable, "-P", *arguments]
    server = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(server.communicate)
    assert server.stdout
    return os.fsdecode(server.stdout.readline().strip())


def serve(load: Step, run: Step, begin: Callable[[], object] = lambda: None) -> None:
    """Print the address, and take commands until the standard input closes.

    For each command, `begin` is called before its streams arrive, and so may start a process that
    must not hold them. Then `load` is called here, and `run` in the fork.
    """
    gc.disable()  # what it loads, it keeps
    lifeline = os.dup(sys.stdin.fileno())  # the forks have other streams, and watch this too
    folder = tempfile.TemporaryDirectory(prefix="simgood-")
    with folder as private, socket.socket(socket.AF_UNIX) as door:
        address = str(Path(private, "socket"))
        door.bind(address)
        door.listen(socket.SOMAXCONN)
        print(address, flush=True)
        while _has_a_client(door):
            begin()
            client, _ = door.accept()
            with client, suppress(EOFError, ConnectionError):  # it was killed while it waited
                command = _receive(client)
                load(command)
                _fork(run, command, client, door, lifeline)


def _has_a_client(door: socket.socket) -> bool:
    """Wait for one, or for the standard input to close."""
    ready, _, _ = select.select([sys.stdin, door], [], [])
    return sys.stdin not in ready


def _receive(client: socket.socket) -> Command:
    _, streams, _, _ = socket.recv_fds(client, 1, len(STREAMS))
    with client.makefile("rb") as message:
        return Command(streams, *marshal.load(message))


def _fork(
    run: Step, command: Command, client: socket.socket, door: socket.socket, lifeline: int
) -> None:
    def in_the_fork() -> None:
        door.close()
        _stand_in(command)
        threading.Thread(target=_end_with, args=(client, lifeline), daemon=True).start()
        _run_and_answer(run, command, client)

    gc.freeze()  # or each fork's garbage collector would touch, and so copy, all that is loaded
    multiprocessing.get_context("fork").Process(target=in_the_fork).start()
    for stream in command.streams:
        os.close(stream)


def _stand_in(command: Command) -> None:
    """Become what the client's own process would be."""
    gc.enable()
    for number, stream in zip(STREAMS, command.streams, strict=True):
        os.dup2(stream, number)
    os.chdir(command.folder)
    os.environ.clear()
    os.environ.update(command.environment)
    tempfile.tempdir = None  # it remembers the server's, and Snakemake sets TMPDIR for each job
    if random := sys.modules.get("numpy.random"):
        random.seed()  # or a user's code that draws from it would draw alike in every job


def _end_with(client: socket.socket, lifeline: int) -> None:
    """Killing the client must end its command, and so must killing whoever launched the server."""
    select.select([client.fileno(), lifeline], [], [])
    os._exit(1)


def _run_and_answer(run: Step, command: Command, client: socket.socket) -> None:
    """Send the exit status. multiprocessing then prints the error, if there is one."""
    status = 1
    try:
        run(command)
        status = 0
    except SystemExit as stop:
        if not isinstance(stop.code, str):
            status = stop.code or 0
        raise
    finally:
        client.sendall(b"%d" % status)
