import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from retrieval.extraction import limits, sandbox
from retrieval.extraction.formats import JSON, Format
from tests.retrieval.extraction import greedy_reader, samples
from tests.retrieval.extraction.reading import problem, read

GREEDY = Format("Greedy", greedy_reader.__name__)
PARENT = f"""
import pathlib, sys
from retrieval.extraction.formats import Format
from retrieval.extraction.sandbox import read_in_child
read_in_child(pathlib.Path(sys.argv[1]), {GREEDY!r})
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "upload").write_text("wait")
    return tmp_path / "upload"


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_reader_that_never_finishes_is_stopped(file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 1)
    refused = problem(sandbox.read_in_child, file, GREEDY)
    assert (refused.code, refused.params) == ("timeout", {"seconds": 1})


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")
def test_a_reader_gets_no_more_memory_than_the_cap(file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY_BYTES", 512 * limits.MEGABYTE)
    file.write_text("memory")
    refused = problem(sandbox.read_in_child, file, GREEDY)
    assert (refused.code, refused.params) == ("out_of_memory", {"megabytes": 512})


def test_the_child_leaves_when_its_parent_is_killed(file):
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", PARENT, file], cwd=root) as parent:
        try:
            assert eventually(lambda: file.read_text().isdigit())
            child = psutil.Process(int(file.read_text()))
        finally:
            parent.kill()
    assert eventually(lambda: has_ended(child))


def test_a_pdf_may_have_as_many_pages_as_the_limit_and_no_more(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    assert len(read("a.pdf", samples.text_pdf("One.", "Two.")).blocks) == 2
    refused = problem(read, "a.pdf", samples.text_pdf("One.", "Two.", "Three."))
    assert (refused.code, refused.params) == ("too_many_pages", {"pages": 3, "limit": 2})


def test_a_small_docx_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNZIPPED_BYTES", limits.MEGABYTE)
    data = samples.docx("a" * limits.MEGABYTE)
    assert len(data) < 5_000
    assert problem(read, "a.docx", data).code == "too_large_unzipped"


def test_json_may_nest_as_deep_as_the_limit_and_no_deeper():
    deepest = "[" * limits.MAX_JSON_DEPTH + '"Deep"' + "]" * limits.MAX_JSON_DEPTH
    assert read("a.json", deepest).text == "Deep"
    assert problem(read, "a.json", f"[{deepest}]").code == "too_deep"


def test_json_too_deep_even_to_parse_is_refused_alike(file):
    file.write_text("[" * 200_000)
    assert problem(sandbox.read_in_child, file, JSON).code == "too_deep"


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BLOCKS", 3)
    assert problem(read, "a.csv", "name,price\n" + "Mug,5\n" * 4).code == "too_much_text"
