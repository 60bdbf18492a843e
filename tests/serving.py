"""`rubricate serve` in a process of its own, for the tests and the benchmark."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx2

PATIENCE = 300  # seconds


def wait_until(found):
    deadline = time.monotonic() + PATIENCE
    while not (answer := found()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.05)
    return answer


def connect(address, **options):
    return httpx2.Client(base_url=address, timeout=PATIENCE, trust_env=False, **options)


@contextmanager
def serving(folder):
    """Gives the process and its address, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "rubricate", "serve", "--data", folder, "--port", str(port), "--no-browser"]
    command += ["--database", f"sqlite:///{folder}/rubricate.sqlite"]  # whatever RUBRICATE_DATABASE says
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process, connect(address) as client:

        def answers():
            if process.poll() is not None:
                raise RuntimeError(f"The server ended with status {process.returncode}.")
            with suppress(httpx2.TransportError):
                return client.get("/healthz").is_success

        try:
            wait_until(answers)
            yield process, address
        finally:
            process.terminate()
