"""The checks in order. Those that need something broken are left out."""

from collections.abc import Callable, Generator

from config.ops.doctor import (
    backups,
    database,
    installation,
    isolation,
    mail_server,
    organizations,
    workers,
)
from config.ops.doctor.findings import Finding, Findings, first_line, problem

Check = Callable[[], Findings]


def examine() -> Findings:
    for check in (installation.settings_, installation.disk, installation.storage):
        yield from _run(check)
    yield from _run(installation.models)
    yield from _run(mail_server.mail)
    has_schema = yield from _run_while_sound(database.server, database.schema)
    has_rows = has_schema and (yield from _run_while_sound(isolation.roles, isolation.policies))
    if has_rows:
        for check in (
            organizations.providers,
            organizations.outages,
            organizations.stored_secrets,
            organizations.second_factors,
            organizations.files,
            backups.backups,
        ):
            yield from _run(check)
    if (yield from _run(workers.broker_)):
        yield from _run(workers.workers)
        if has_rows:
            yield from _run(workers.beat)


def _run_while_sound(*checks: Check) -> Generator[Finding, None, bool]:
    for check in checks:
        if not (yield from _run(check)):
            return False
    return True


def _run(check: Check) -> Generator[Finding, None, bool]:
    """Returns whether it found no problem."""
    findings: list[Finding] = []
    try:
        findings.extend(check())
    except Exception as error:  # whatever is broken, the other checks must have their say
        topic = check.__name__.replace("_", " ").strip()
        findings.append(problem(topic, f"Could not be checked: {first_line(error)}."))
    yield from findings
    return all(finding.level != "problem" for finding in findings)
