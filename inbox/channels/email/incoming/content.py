"""What a mail holds below its headers, as the sandbox hands it back."""

import base64
import json
from dataclasses import asdict, dataclass, field
from typing import IO


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    content_id: str = ""


@dataclass(frozen=True)
class Report:
    """A mail server's word on a mail that it was given."""

    is_failure: bool  # and not a delay or a success
    recipients: list[str]
    reason: str
    reference: str  # of our dispatch, if it quotes one
    names_a_mail: bool  # by any Message-ID, ours or not


@dataclass(frozen=True)
class Content:
    text: str = ""
    quoted: str = ""
    html: str = ""
    files: list[File] = field(default_factory=list)
    report: Report | None = None

    def dump(self, output: IO[str]) -> None:
        json.dump(asdict(self), output, default=lambda data: base64.b64encode(data).decode())

    @classmethod
    def load(cls, source: IO[bytes]) -> "Content":
        fields = json.load(source)
        files = [
            File(**each | {"data": base64.b64decode(each["data"])}) for each in fields["files"]
        ]
        report = Report(**fields["report"]) if fields["report"] else None
        return cls(**fields | {"files": files, "report": report})
