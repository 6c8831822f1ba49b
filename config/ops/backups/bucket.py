"""Backups in an S3-compatible bucket. Each passes through the home on its way."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

import boto3
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from s3transfer.exceptions import RetriesExceededError

from config.ops.backups.plan import S3
from config.ops.launcher.backup_expiry import FOLDER, IN_TRANSIT

CLIENT = Config(
    connect_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 4},
    # Many servers other than Amazon's refuse the newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
ABSENT = ("404", "NoSuchKey")
TRANSFER = TransferConfig(use_threads=False)


class Bucket:
    def __init__(self, address: str) -> None:
        self._name, _slash, folder = address.removeprefix(S3).partition("/")
        self._prefix = f"{folder.strip('/')}/".lstrip("/")
        with self._plain_errors():
            self._client = boto3.Session().client("s3", config=CLIENT, **settings.BACKUP_S3)

    def names(self) -> list[str]:
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._name, Prefix=self._prefix, Delimiter="/"
        )
        with self._plain_errors():
            keys = [each["Key"] for page in pages for each in page.get("Contents", [])]
        return sorted(key.removeprefix(self._prefix) for key in keys)

    def address_of(self, name: str) -> str:
        return f"{S3}{self._name}/{self._prefix}{name}"

    @contextlib.contextmanager
    def fetching(self, name: str) -> Iterator[Path]:
        with _in_transit() as path:
            with self._plain_errors(name), path.open("wb") as file:
                self._client.download_fileobj(
                    self._name, self._prefix + name, file, Config=TRANSFER
                )
            yield path

    @contextlib.contextmanager
    def storing(self, name: str) -> Iterator[Path]:
        with _in_transit() as path:
            yield path
            with self._plain_errors(name):
                self._client.upload_file(path, self._name, self._prefix + name, Config=TRANSFER)

    def delete(self, name: str) -> None:
        with self._plain_errors(name):
            self._client.delete_object(Bucket=self._name, Key=self._prefix + name)

    @contextlib.contextmanager
    def _plain_errors(self, name: str = "") -> Iterator[None]:
        try:
            yield
        except (ClientError, BotoCoreError, Boto3Error, RetriesExceededError, ValueError) as error:
            if isinstance(error, ClientError) and error.response["Error"].get("Code") in ABSENT:
                raise FileNotFoundError(f"there is no {self.address_of(name)}") from error
            raise OSError(f"{self.address_of(name)}: {error}") from error


@contextlib.contextmanager
def _in_transit() -> Iterator[Path]:
    settings.HOME.create()
    folder = settings.HOME.private_folder(FOLDER)
    with tempfile.NamedTemporaryFile(prefix=IN_TRANSIT, dir=folder) as file:
        yield Path(file.name)
