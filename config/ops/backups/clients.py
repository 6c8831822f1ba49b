"""pg_dump and psql, connected as the owner."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from typing import IO

from django.db import connections
from psycopg.conninfo import make_conninfo

from config.home import uses_embedded_database
from config.ops.backups.database import MIGRATION_LOCK, run, server_major
from config.ops.launcher.errors import CannotStart, failure
from config.ops.launcher.programs import POSTGRES_MAJOR, installed_programs
from tenants.postgres.roles import OWNER

# The dump names no role, so that it loads under any. Migrating grants the app's role its rights.
DUMP_OPTIONS = ["--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces"]
# With the privileges goes the revoking of the owner's functions from everyone else.
REVOKES = """
    SELECT format(E'REVOKE ALL ON FUNCTION public.%I(%s) FROM PUBLIC;\\n',
                  proname, pg_get_function_identity_arguments(oid))
    FROM pg_proc WHERE pronamespace = 'public'::regnamespace AND prosecdef
"""
# An HNSW index builds far faster if it fits. A parallel build would want that as shared memory,
# of which a container has little.
BEGIN = f"""
    BEGIN;
    SELECT pg_advisory_xact_lock({MIGRATION_LOCK});
    SET LOCAL maintenance_work_mem = '512MB';
    SET LOCAL max_parallel_maintenance_workers = 0;
"""
# pg_dump writes it whatever the server's version, and those before 17 refuse it.
NEWER_SETTING = b"\nSET transaction_timeout = 0;\n"
HEADER_BYTES = 4096
PART_BYTES = 1024 * 1024


def find(name: str, at_least: list[int]) -> str:
    """The embedded program. For external servers, the one on PATH if it is new enough."""
    if uses_embedded_database():
        return str(installed_programs(server_major()) / name)
    if (program := shutil.which(name)) and version_of(program) >= at_least:
        return program
    try:
        return str(installed_programs(max(at_least[0], POSTGRES_MAJOR)) / name)
    except CannotStart as error:
        wanted = ".".join(map(str, at_least))
        cause = str(error).partition(". Check")[0]
        raise CannotStart(f"put {name} {wanted} or later on PATH; {cause}") from error


def version_of(program: str) -> list[int]:
    said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    found = re.search(r"\d+(\.\d+)?", said)
    return [int(part) for part in found[0].split(".")] if found else []


def dump(pg_dump: str, output: IO[bytes]) -> int:
    """The database as the owner's open transaction sees it. Returns its size."""
    (snapshot,) = run("SELECT pg_export_snapshot()")
    options = [*DUMP_OPTIONS, "--extension=vector", "--encoding=UTF8", f"--snapshot={snapshot}"]
    size = 0
    with _running(pg_dump, options, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        assert process.stdout
        with process.stdout as pipe:
            while part := pipe.read(PART_BYTES):
                size += output.write(part)
    return size + output.write("".join(run(REVOKES)).encode())


def load(psql: str, script: IO[bytes]) -> None:
    """All or nothing. psql's own --single-transaction would commit if we died halfway."""
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    with _running(psql, options, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        with contextlib.suppress(BrokenPipeError), process.stdin as pipe:  # its error says why
            pipe.write(BEGIN.encode() + script.read(HEADER_BYTES).replace(NEWER_SETTING, b"\n"))
            shutil.copyfileobj(script, pipe)
            pipe.write(b"\nCOMMIT;\n")


@contextlib.contextmanager
def _running(
    program: str, options: list[str], *, stdin: int, stdout: int
) -> Iterator[subprocess.Popen[bytes]]:
    given = connections[OWNER].get_connection_params()
    address = {name: str(value) for name, value in given.items() if isinstance(value, str | int)}
    password = {"PGPASSWORD": address.pop("password")} if "password" in address else {}
    command = [program, *options, "--no-password", f"--dbname={make_conninfo(**address)}"]
    environment = os.environ | password | {"LC_ALL": "C"}
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        process = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=errors, env=environment
        )
        try:
            yield process
            process.wait()
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            errors.seek(0)
            said = errors.readlines()
            causes = [line for line in said if "error:" in line.lower()]
            raise failure(f"{program.rpartition('/')[2]} failed", "".join(causes[:1] or said))
