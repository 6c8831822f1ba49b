"""Fetches a message's files from its channel. One that fails costs none of the others."""

from dataclasses import dataclass, field

import filetype
from django.core.files.base import ContentFile

from inbox.attachments import MAX_ATTACHED_BYTES, MAX_FILES, Upload
from inbox.channels import calls
from inbox.channels.adapter import CallFailed
from inbox.channels.events import RemoteFile
from inbox.models import ChannelAccount
from inbox.outbox.outcomes import Problem


@dataclass
class Downloads:
    files: list[Upload] = field(default_factory=list)
    missing: list[RemoteFile] = field(default_factory=list)  # worth trying again
    over_the_limit: bool = False  # some were left out for good


def download_all(account: ChannelAccount, wanted: list[RemoteFile]) -> Downloads:
    result = Downloads(over_the_limit=len(wanted) > MAX_FILES)
    for remote in wanted[:MAX_FILES]:
        try:
            file = _download(account, remote)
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


def _download(account: ChannelAccount, file: RemoteFile) -> Upload:
    content = calls.download(account, file.id)
    name, extension = file.name, filetype.guess_extension(content)
    return ContentFile(content, name if "." in name or not extension else f"{name}.{extension}")
