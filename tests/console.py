"""Runs snippets of Python in one Django process, since starting one for each takes seconds.

Each line in is a snippet, and each line out what it printed and how it failed, all as JSON.
"""

import contextlib
import io
import json
import sys
import traceback

import django
from django.db import connections

django.setup()
for line in sys.stdin:
    printed, error = io.StringIO(), ""
    try:
        with contextlib.redirect_stdout(printed):
            exec(json.loads(line), {})
    except Exception:
        error = traceback.format_exc()
    connections.close_all()
    print(json.dumps([printed.getvalue(), error]), flush=True)
