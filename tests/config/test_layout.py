import re
from pathlib import Path

import pytest
from django.apps import apps

from config.ops.backups.database import run
from tenants.postgres.functions import APPS_WITH_FUNCTIONS, function_files

MOST_LOOSE_MODULES = 12


@pytest.mark.parametrize("label", APPS_WITH_FUNCTIONS)
def test_an_app_keeps_most_modules_in_folders(label):
    assert len(list(Path(apps.get_app_config(label).path).glob("*.py"))) <= MOST_LOOSE_MODULES


def test_every_sql_function_is_written_beside_a_module_that_calls_it(services):
    written = set()
    for file in function_files():
        names = re.findall(r"FUNCTION balcao_(\w+)", file.read_text())
        assert any(name in file.with_suffix(".py").read_text() for name in names), file
        written.update(f"balcao_{name}" for name in names)
    assert written == set(run("SELECT proname FROM pg_proc WHERE starts_with(proname, 'balcao_')"))
