"""A migrated, empty database to copy. Migrating takes longer than all the rest of a start."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from config.home import APP_ROLE, OWNER_ROLE, Home
from config.ops.launcher import servers
from tests.environment import isolated

ROOT = Path(__file__).parent.parent
# What `migrate` does after the migrations themselves, it does again on each copy.
INPUTS = ["*/migrations/*.py", "constraints.txt", "config/ops/launcher/*.py"]
TEMPLATES = Path(tempfile.gettempdir()) / f"balcao-templates-{os.geteuid()}"
KEPT = 3


def copy_database(home):
    """Gives a new home the database and its passwords."""
    template = _template()
    subprocess.run(["cp", "-a", template.postgres_data, home.postgres_data], check=True)
    file = home.path / "secrets.json"
    home.secret("secret_key")
    passwords = {role: template.secret(role) for role in (APP_ROLE, OWNER_ROLE)}
    file.write_text(json.dumps(json.loads(file.read_text()) | passwords))


def _template():
    files = sorted(file for pattern in INPUTS for file in ROOT.glob(pattern))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
    TEMPLATES.mkdir(mode=0o700, exist_ok=True)
    with FileLock(TEMPLATES / ".lock"):
        if not (TEMPLATES / digest).exists():
            for old in sorted(TEMPLATES.glob("[!.]*"), key=os.path.getmtime)[:-KEPT]:
                shutil.rmtree(old)
            draft = Path(tempfile.mkdtemp(prefix="balcao-"))
            environment = isolated() | {"BALCAO_HOME": str(draft)}
            environment["DJANGO_SETTINGS_MODULE"] = "config.settings"
            subprocess.run([sys.executable, "-m", __name__], env=environment, cwd=ROOT, check=True)
            draft.rename(TEMPLATES / digest)
    return Home(TEMPLATES / digest)


def _migrate():
    import django
    from django.core.management import call_command

    django.setup()
    with servers.postgres_alone(Home.from_environment()):
        call_command("migrate", verbosity=0, skip_checks=True)


if __name__ == "__main__":
    _migrate()
