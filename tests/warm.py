"""A `python -m` that has the large libraries loaded already.

The tests start some hundreds of jobs, most of which would spend longer on importing NumPy, pandas
and the rest than on their work. This server imports them once, and forks for each command. Every
fork imports simgood afresh. The tests in test_anywhere.py start plain processes, and compare.
"""

import atexit
import marshal
import os
import runpy
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path

LIBRARIES = """
    jinja2 jsonschema matplotlib.backends.backend_agg matplotlib.backends.backend_pdf numba pandas
    scipy.optimize seaborn sklearn.datasets sklearn.mixture sklearn.svm snakemake.cli
    snakemake.workflow snakemake_executor_plugin_slurm
"""
CLIENT = """#!{python} -IS
import marshal, os, socket, sys
words = [word for word in sys.argv[1:] if word != "-P"]
if words[0] != "-m":
    os.execv({python!r}, [{python!r}, *sys.argv[1:]])
server = socket.socket(socket.AF_UNIX)
server.connect({address!r})
socket.send_fds(server, [b"."], [0, 1, 2])
server.sendall(marshal.dumps((words[1:], os.getcwd(), dict(os.environ), words == sys.argv[1:])))
sys.exit(server.recv(1)[0])
"""


@cache
def python():
    """The path of the stand-in for the interpreter. The server ends with this process."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    client, address = Path(folder.name, "python"), f"{folder.name}/socket"
    client.write_text(CLIENT.format(python=sys.executable, address=address))
    client.chmod(0o700)
    command = [sys.executable, "-P", __file__, address, client]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(server.communicate)
    assert server.stdout.readline() == b"ready\n"
    return str(client)


class Command(socketserver.StreamRequestHandler):
    def handle(self):
        _, streams, _, _ = socket.recv_fds(self.request, 1, 3)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        sys.argv, folder, environment, has_own_folder = marshal.load(self.rfile)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        sys.path[:0] = [folder] if has_own_folder else []
        sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
        status = exit_status(sys.argv[0])
        sys.stdout.flush()
        sys.stderr.flush()
        self.wfile.write(bytes([status]))


def exit_status(module):
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        if not isinstance(stop.code, str):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    request_queue_size = 64


def serve(address, client):
    for name in LIBRARIES.split():
        import_module(name)
    import_module("numba").njit(lambda: 0)()  # its first call sets up the compiler
    import_module("gc").freeze()
    sys.executable = client  # so that Snakemake's jobs come here too
    os.execv = lambda _, command: sys.exit(subprocess.call(command))  # a fork must stay to answer

    def end_with_the_caller():
        os.read(0, 1)
        os._exit(0)

    with Server(address, Command) as server:
        threading.Thread(target=end_with_the_caller, daemon=True).start()
        print("ready", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    serve(*sys.argv[1:])
