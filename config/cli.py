"""The `balcao` command."""

import atexit
import gc
import os
import sys

USAGE = """\
usage: balcao COMMAND [options]

  up                  run everything: database, broker, web and worker
  create_org          make an organization, its admin and an API key
  create_member       add an operator or an admin to an organization
  changepassword      set a person's password, and log them out everywhere
  reset_second_factor remove a person's lost second factor
  import_knowledge    add files or folders to an organization's knowledge
  import_chatwoot     bring a Chatwoot account's history, contacts and articles in
  import_contacts     add contacts from a CSV file
  reindex             embed an organization's knowledge with another model
  evaluate_agent      run an organization's test cases
  evaluate_retrieval  score search on a labelled set
  rag_audit           probe the retrieval rules
  rag_latency         vector query times by ef_search
  sweep_retention     archive and delete old conversations now
  backup              write the database, stored files and secret key to one archive
  restore             load such an archive into an empty instance
  erase_again         erase whoever a restore brought back
  doctor              check services, versions, models and settings

To run the processes apart, in place of `up`:

  prepare             migrate, fetch the models and make the first organization
  web, worker, beat   serve requests; work on queues; send the sweeps

`balcao COMMAND --help` describes one; `balcao help` lists Django's commands too."""
OUR_VARIABLES = ("BALCAO_", "RAG_")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    try:
        if arguments[0] == "up":
            # The supervisor lives as long as the stack, so it stays free of Django's memory.
            from config.ops.launcher.up import up

            up(arguments[1:])
        else:
            _run_django_command(arguments)
    except OSError as error:
        sys.exit(f"balcao: {_explain(error)}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run_django_command(arguments: list[str]) -> None:
    # Loading Django makes little garbage, and looking for it as usual adds a third to the time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # and the last search, at exit, would free nothing that matters
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    _load_settings()
    try:
        execute_from_command_line(["balcao", *arguments])
    except OperationalError as error:
        cause = str(error).partition("\n")[0]
        advice = (
            "Check DATABASE_URL and DATABASE_ADMIN_URL."
            if os.environ.get("DATABASE_URL")
            else "Is `balcao up` running, with the same BALCAO_HOME?"
        )
        sys.exit(f"balcao: the database is not usable ({cause}). {advice}")


def _load_settings() -> None:
    from django.conf import settings

    try:
        settings.INSTALLED_APPS  # noqa: B018
    except ValueError as error:
        # The error quotes the value, and not the variable that has it.
        text = getattr(error, "doc", None)
        names = [
            name
            for name, value in os.environ.items()
            if name.startswith(OUR_VARIABLES) and (repr(value) in str(error) or value == text)
        ]
        sys.exit(f"balcao: correct or unset {' or '.join(names) or 'a variable'}: {error}")


def _explain(error: OSError) -> str:
    from config.ops.launcher.errors import DISK_FULL, is_disk_full

    return DISK_FULL if is_disk_full(str(error)) else str(error)
