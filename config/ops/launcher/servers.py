"""The embedded PostgreSQL and Valkey, on Unix sockets that other users cannot reach."""

import contextlib
import os
import pwd
import shutil
import signal
import socket
import stat
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil
import psycopg

from config.home import DATABASE_NAME, OWNER_ROLE, Home, running_as_root
from config.ops.launcher.errors import CannotStart, failure
from config.ops.launcher.programs import installed_programs, major_version_for
from config.ops.launcher.supervisor import Service, Supervisor

SERVER_NAMES = ("postgres", "valkey")
UNPRIVILEGED_USER = "nobody"
# A umask. The database user must be able to read the downloaded programs, whatever root's is.
READABLE_PROGRAMS = 0o022

POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "max_connections": "150",
    # Compiling a plan costs more than any of our queries takes.
    "jit": "off",
    "random_page_cost": "1.1",
    # Failed statements and error details quote customers' words.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def start_valkey(home: Home, supervisor: Supervisor) -> None:
    program = installed_programs(major_version_for(home)) / "valkey-server"
    folder = _socket_folder(home, home.valkey_socket.parent)
    # Nothing is saved to disk: PostgreSQL holds all that must survive.
    options = ["--port", "0", "--save", "", "--loglevel", "warning", "--dir", str(folder)]
    command = [str(program), *options, "--unixsocket", str(home.valkey_socket)]
    supervisor.start(Service("valkey", command))
    supervisor.wait_until(lambda: _accepts(home.valkey_socket), "Valkey")


def start_postgres(home: Home, supervisor: Supervisor) -> None:
    programs = installed_programs(major_version_for(home))
    data = home.postgres_data
    sockets = _hand_over(_socket_folder(home, home.postgres_sockets))
    if running_as_root():
        _open_path_to(home.path, "BALCAO_HOME")
        _open_path_to(programs.parent.parent, "BALCAO_CACHE")
    if not data.exists():
        _create_cluster(home, programs, data)
    settings = {**POSTGRES_SETTINGS, "unix_socket_directories": str(sockets)}
    options = [f"--{name}={value}" for name, value in settings.items()]
    service = Service(
        "postgres",
        [str(programs / "postgres"), "-D", str(data), *options],
        stop_signal=signal.SIGINT,  # its "fast shutdown": SIGTERM would wait for clients
        grace_seconds=30,
        popen_options=_as_database_user(),
        before_start=lambda: _clear_crash_remains(data, sockets),
    )
    supervisor.start(service)
    supervisor.wait_until(lambda: _database_exists(home), "PostgreSQL")


@contextlib.contextmanager
def postgres_alone(home: Home) -> Iterator[None]:
    """For a command that needs the database while `up` is down. It holds the home's lock."""
    os.umask(READABLE_PROGRAMS)
    supervisor = Supervisor(home)
    supervisor.end_orphans()
    try:
        start_postgres(home, supervisor)
        yield
    finally:
        supervisor.stop()
        remove_sockets(home)


def postgres_is_listening(home: Home) -> bool:
    return any(map(_accepts, home.postgres_sockets.glob(".s.PGSQL.*[0-9]")))


def models_socket(home: Home) -> Path:
    return _socket_folder(home, home.sockets / "models") / "socket"


def remove_sockets(home: Home) -> None:
    shutil.rmtree(home.sockets, ignore_errors=True)


def _create_cluster(home: Home, programs: Path, data: Path) -> None:
    # Built aside and renamed, so that an interrupted first start leaves no half-made cluster.
    shutil.rmtree(home.path / "postgres.new", ignore_errors=True)
    draft = _hand_over(home.private_folder("postgres.new"))
    password_file = home.postgres_sockets / "password"
    password_file.write_text(home.secret(OWNER_ROLE))
    options = [
        f"--username={OWNER_ROLE}",
        f"--pwfile={_hand_over(password_file)}",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8",
    ]
    result = subprocess.run(
        [programs / "initdb", draft, *options],
        capture_output=True,
        text=True,
        **_as_database_user(),
    )
    password_file.unlink()
    if result.returncode:
        raise failure("could not create the database", result.stderr)
    draft.rename(data)


def _database_exists(home: Home) -> bool:
    try:
        connection = psycopg.connect(home.database_url(OWNER_ROLE, "postgres"), autocommit=True)
    except psycopg.OperationalError:
        return False
    with connection:
        query = "SELECT FROM pg_database WHERE datname = %s"
        if not connection.execute(query, [DATABASE_NAME]).rowcount:
            try:
                connection.execute(f"CREATE DATABASE {DATABASE_NAME}")
            except psycopg.Error as error:
                raise failure("could not create the database", str(error)) from error
    return True


def _clear_crash_remains(data: Path, sockets: Path) -> None:
    """The home's lock is ours, so any server process or lock file in it is a dead server's."""
    if not (data / "postmaster.pid").exists():
        return
    backends = [
        process
        for process in psutil.process_iter(["name", "cwd"])
        if process.info["name"] == "postgres" and process.info["cwd"] == str(data)
    ]
    for backend in backends:
        with contextlib.suppress(psutil.NoSuchProcess):
            backend.kill()
    psutil.wait_procs(backends, timeout=2)
    for lock in [data / "postmaster.pid", *sockets.glob("*.lock")]:
        lock.unlink(missing_ok=True)


def _accepts(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(path)) == 0


def _socket_folder(home: Home, folder: Path) -> Path:
    home.sockets.mkdir(mode=0o711, exist_ok=True)
    if home.sockets.lstat().st_uid != os.geteuid():
        raise CannotStart(f"{home.sockets} belongs to another user. Remove it and start again.")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _as_database_user() -> dict[str, Any]:
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
    if running_as_root():  # PostgreSQL refuses to run as root
        user = pwd.getpwnam(UNPRIVILEGED_USER)
        options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return options


def _hand_over(path: Path) -> Path:
    if running_as_root():
        user = pwd.getpwnam(UNPRIVILEGED_USER)
        os.chown(path, user.pw_uid, user.pw_gid)
    return path


def _open_path_to(folder: Path, variable: str) -> None:
    """Lets the database user pass through our own folder. Those above it are not ours to open."""
    for parent in folder.parents:
        if subprocess.run(["test", "-x", parent], **_as_database_user()).returncode:
            raise CannotStart(
                f"as root, PostgreSQL runs as the user {UNPRIVILEGED_USER}, who cannot enter "
                f"{parent}. Set {variable} to a folder outside it, or leave it unset."
            )
    if not folder.stat().st_mode & stat.S_IXOTH:
        folder.chmod(folder.stat().st_mode | stat.S_IXOTH)
