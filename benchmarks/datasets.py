"""The public sets, in the BEIR layout."""

import json
from pathlib import Path
from typing import Any

SETS = ("faquad-pt", "bacen-faq-pt", "stackfaq-en", "covid-faq-en")


def folder_of(data: Path, name: str) -> Path:
    return data / "retrieval" / name


def read_lines(file: Path) -> list[dict[str, Any]]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def language_of(name: str) -> str:
    return "portuguese" if name.endswith("-pt") else "english"
