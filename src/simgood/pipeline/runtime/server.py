"""A process that loads the libraries once for a whole run, and forks for each job.

Most jobs take far less time than importing what they use. A fork has the job's own streams, folder
and environment, and nothing that it does reaches another job. The server is only a short cut:
without it, `python -m simgood.pipeline` does the same work itself.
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
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from simgood.pipeline.runtime.client import ADDRESS, STREAMS
from simgood.pipeline.runtime.job import run_job, use_one_blas_thread
from simgood.pipeline.runtime.preload import preload, start_compiling

SWITCH = "SIMGOOD_PRELOAD"  # set to 0, it gives every job a fresh interpreter


class JobRequest(NamedTuple):
    streams: list[int]
    words: list[str]
    folder: str
    environment: dict[str, str]


def start_server() -> None:
    """Serve the jobs that this process starts, until it ends. Only Linux forks safely."""
    os.environ.pop(ADDRESS, None)  # that of a run which started this one
    if sys.platform != "linux" or os.environ.get(SWITCH) == "0":
        return
    command = [sys.executable, "-P", "-m", __name__]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(server.communicate)
    assert server.stdout
    os.environ[ADDRESS] = os.fsdecode(server.stdout.readline().strip())


def _serve() -> None:
    """Print the address, and take jobs until the standard input closes."""
    use_one_blas_thread()
    gc.disable()  # what it loads, it keeps
    with TemporaryDirectory(prefix="simgood-") as private, socket.socket(socket.AF_UNIX) as door:
        door.bind(address := str(Path(private, "socket")))
        door.listen(socket.SOMAXCONN)
        print(address, flush=True)
        while sys.stdin not in select.select([sys.stdin, door], [], [])[0]:
            start_compiling()  # once, and before it could inherit a job's streams
            client, _ = door.accept()
            with client, suppress(EOFError, ConnectionError):  # it was killed while it waited
                _fork(client, _receive(client), door)


def _receive(client: socket.socket) -> JobRequest:
    _, streams, _, _ = socket.recv_fds(client, 1, len(STREAMS))
    with client.makefile("rb") as message:
        return JobRequest(streams, *marshal.load(message))


def _fork(client: socket.socket, request: JobRequest, door: socket.socket) -> None:
    preload(request.words[0])
    gc.freeze()  # or each fork's garbage collector would touch, and so copy, all that is loaded
    multiprocessing.get_context("fork").Process(target=_work, args=(client, request, door)).start()
    for stream in request.streams:
        os.close(stream)


def _work(client: socket.socket, request: JobRequest, door: socket.socket) -> None:
    """In the fork: stand in for the client, and send it the exit status."""
    door.close()
    gc.enable()
    for number, stream in zip(STREAMS, request.streams, strict=True):
        os.dup2(stream, number)
    os.chdir(request.folder)
    os.environ.clear()
    os.environ.update(request.environment)
    if random := sys.modules.get("numpy.random"):
        random.seed()  # or a user's code that draws from it would draw alike in every job
    threading.Thread(target=_end_with, args=(client,), daemon=True).start()
    status = b"1"
    try:
        run_job(*request.words)
        status = b"0"
    finally:
        client.sendall(status)


def _end_with(client: socket.socket) -> None:
    """Killing the process that Snakemake started must end the job."""
    with suppress(ConnectionError):
        client.recv(1)
    os._exit(1)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, OSError):  # the jobs that remain then run by themselves
        _serve()
