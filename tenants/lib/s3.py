"""Uploads in an S3-compatible bucket. Only Balcão talks to it: no link to it is ever given out."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import structlog
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from s3transfer.exceptions import RetriesExceededError
from storages.backends.s3 import S3Storage

from tenants.lib.storage import StorageUnavailable

MEGABYTE = 1024 * 1024
LARGEST_SINGLE_UPLOAD = 5 * 1024 * MEGABYTE  # S3's own limit, far above any of ours
log = structlog.get_logger(__name__)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response["Error"].get("Code")
        if code in ("NoSuchKey", str(HTTPStatus.NOT_FOUND.value)):  # deleted while it was read
            raise FileNotFoundError from error
        log.error("storage_unavailable", cause=code)
        raise StorageUnavailable from error
    except (BotoCoreError, Boto3Error, RetriesExceededError) as error:
        log.error("storage_unavailable", cause=type(error).__name__)
        raise StorageUnavailable from error


class Bucket(S3Storage):
    # A request waits for these with a transaction open, so they give up early.
    client_config = Config(
        connect_timeout=3,
        read_timeout=5,
        retries={"mode": "standard", "total_max_attempts": 2},
        max_pool_connections=32,
        # Many servers other than Amazon's refuse the newer checksums.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    # One request a file: parts of a broken upload would stay in the bucket, out of erasure's reach.
    transfer_config = TransferConfig(
        multipart_threshold=LARGEST_SINGLE_UPLOAD, num_download_attempts=1, use_threads=False
    )
    max_memory_size = MEGABYTE
    # Left alone, it would be whatever the sender called it.
    object_parameters = {"ContentType": "application/octet-stream"}
    # Names are random, so there is no need to ask first whether one is taken.
    file_overwrite = True

    _save = _plain_errors()(S3Storage._save)
    delete = _plain_errors()(S3Storage.delete)
    exists = _plain_errors()(S3Storage.exists)
    listdir = _plain_errors()(S3Storage.listdir)
    size = _plain_errors()(S3Storage.size)
    get_modified_time = _plain_errors()(S3Storage.get_modified_time)

    @_plain_errors()
    def _open(self, name: str, mode: str = "rb") -> Any:
        # Fetched now, so that a failure comes before a response has begun.
        return super()._open(name, mode).open()
