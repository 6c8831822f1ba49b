"""Reads bytes as an upload of a given name."""

import tempfile
from pathlib import Path

import pytest

from retrieval.extraction import ExtractionError, formats


def read(name, data):
    """In this process, which spares each test the start of a child."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return formats.actual_format(path, name).read(path)


def texts(name, data):
    return [block.text for block in read(name, data).blocks]


def problem(reader, *arguments):
    with pytest.raises(ExtractionError) as refused:
        reader(*arguments)
    return refused.value.problem
