"""`balcao up`: the whole stack, in the foreground."""

import argparse
import contextlib
import errno
import http.client
import os
import signal
import socket
import subprocess
import sys
from types import FrameType

import psutil
from filelock import Timeout

from config.home import Home, uses_embedded_database
from config.ops.launcher import backup_expiry, servers
from config.ops.launcher.errors import CannotStart
from config.ops.launcher.supervisor import Service, Supervisor
from config.ops.public_url import PublicUrl

BALCAO = [sys.executable, "-P", "-m", "config"]
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Left alone, glibc keeps a heap for each of many threads, and holds on to large blocks once freed.
ALLOCATOR_SETTINGS = {
    "MALLOC_ARENA_MAX": "2",
    "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(8 * 2**20),
}


class StopRequested(BaseException):
    pass


def up(arguments: list[str]) -> None:
    options = _parse(arguments)
    os.umask(servers.READABLE_PROGRAMS)
    home = Home.from_environment()
    home.create()
    try:
        with home.lock():
            _run(home, options)
    except Timeout:
        sys.exit(
            f"balcao: `up`, a backup or a restore is already running on {home.path}. "
            "Stop it, or set another BALCAO_HOME."
        )
    except CannotStart as error:
        sys.exit(f"balcao: {error}")


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="balcao up", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (%(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="port to listen on (%(default)s)")
    parser.add_argument("--demo", action="store_true", help="add a fictional shop to try")
    options = parser.parse_args(arguments)
    if not 0 < options.port < 65536:
        parser.error("--port must be between 1 and 65535")
    return options


def _run(home: Home, options: argparse.Namespace) -> None:
    supervisor = Supervisor(home)
    supervisor.end_orphans()
    _check_port(options.host, options.port)
    _allow_host(options.host)
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _request_stop)
    try:
        with contextlib.suppress(StopRequested):
            _start(home, supervisor, options)
            supervisor.watch()
    finally:
        _ignore_stop_signals()
        supervisor.stop(*servers.SERVER_NAMES)
        servers.remove_sockets(home)


def _start(home: Home, supervisor: Supervisor, options: argparse.Namespace) -> None:
    backup_expiry.keep_expiring(home)
    if uses_embedded_database():
        servers.start_postgres(home, supervisor)
    if not os.environ.get("REDIS_URL"):
        servers.start_valkey(home, supervisor)
    host = ANY_ADDRESS.get(options.host, options.host)
    local_url = os.environ["BALCAO_LOCAL_URL"] = f"http://{_in_url(host)}:{options.port}"
    url = str(PublicUrl.parse(os.environ.get("BALCAO_URL", "")) or local_url)
    welcome = _prepare(url, demo=options.demo)

    for name, value in ALLOCATOR_SETTINGS.items():
        os.environ.setdefault(name, value)
    address = ["--host", options.host, "--port", str(options.port)]
    models = servers.models_socket(home)
    roles = ["replies", "outbox", "background", "--beat", "--share-models", str(models)]
    # A send that is cut short ends as unknown, so those in flight get time to finish.
    supervisor.start(Service("worker", [*BALCAO, "worker", *roles], grace_seconds=8))
    supervisor.start(Service("web", [*BALCAO, "web", *address, "--shared-models", str(models)]))
    supervisor.wait_until(lambda: _is_healthy(host, options.port), "Balcão")
    print(f"\nBalcão is ready at {url}/\n\n{welcome}", flush=True)
    print(f"Logs are in {supervisor.log_file}. Ctrl-C stops everything.", flush=True)


def _prepare(url: str, *, demo: bool) -> str:
    """Progress bars and errors go straight to the terminal; what it prints is the welcome."""
    command = [*BALCAO, "prepare", "--quick", "--url", url, *(["--demo"] if demo else [])]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    if result.returncode < 0:
        raise CannotStart(f"set-up was ended by signal {-result.returncode}")
    if result.returncode:
        sys.exit(result.returncode)
    return result.stdout


def _check_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotStart(f"port {port} is in use. Choose another with --port.") from error
        raise CannotStart(f"cannot listen on {host}:{port}: {error.strerror}") from error


def _allow_host(host: str) -> None:
    names = [host]
    if host in ANY_ADDRESS:
        interfaces = psutil.net_if_addrs().values()
        names += [a.address for each in interfaces for a in each if a.family == socket.AF_INET]
        names.append(socket.gethostname())
    allowed = [os.environ.get("BALCAO_ALLOWED_HOSTS", ""), *map(_in_url, names)]
    os.environ["BALCAO_ALLOWED_HOSTS"] = ",".join(filter(None, allowed))


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _is_healthy(host: str, port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection(host, port, timeout=10)) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False


def _request_stop(number: int, frame: FrameType | None) -> None:
    _ignore_stop_signals()
    raise StopRequested


def _ignore_stop_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
