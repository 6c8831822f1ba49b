"""Fetches a message's files from its channel. One that fails costs none of the others."""

from dataclasses import dataclass, field

import filetype

from inbox.attachments import MAX_ATTACHED_BYTES, Received, Upload
from inbox.channels import calls
from inbox.channels.adapter import CallFailed
from inbox.channels.events import RemoteFile
from inbox.channels.registry import ADAPTERS
from inbox.models import Arrival
from inbox.outbox.outcomes import Problem


@dataclass
class Downloads:
    files: list[Upload] = field(default_factory=list)
    missing: list[RemoteFile] = field(default_factory=list)  # worth trying again
    over_the_limit: bool = False  # some were left out for good


def download_all(arrival: Arrival, wanted: list[RemoteFile]) -> Downloads:
    limit = ADAPTERS[arrival.account.kind].max_files
    result = Downloads(over_the_limit=len(wanted) > limit)
    for remote in wanted[:limit]:
        try:
            file = _download(arrival, remote)
        except CallFailed as failure:
            if failure.outcome.problem == Problem.FILE:
                result.over_the_limit = True
            else:
                result.missing.append(remote)
            continue
        if sum(each.size for each in [*result.files, file]) > MAX_ATTACHED_BYTES:
            result.over_the_limit = True
        else:
            result.files.append(file)
    return result


def _download(arrival: Arrival, file: RemoteFile) -> Upload:
    held = arrival.held_files.filter(file_id=file.id).first()
    content = bytes(held.content) if held else calls.download(arrival.account, file.id)
    name, extension = file.name, filetype.guess_extension(content)
    name = name if "." in name or not extension else f"{name}.{extension}"
    return Received(content, name, file.content_id)
