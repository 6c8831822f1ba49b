"""Downloads the files that conversion reads from Hugging Face."""

import errno
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import errors, hf_hub_download, list_repo_files, logging
from tqdm import tqdm

from retrieval.encoders import checkpoint
from retrieval.providers import ModelUnavailable

# The default models, as they were when they were measured. Others come from their main branch.
REVISIONS = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}
_LOCAL_DISK_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES}


def download(name: str, folder: Path) -> Path:
    revision = REVISIONS.get(name)
    with _explained(name):
        offered = set(list_repo_files(name, revision=revision))
        checkpoint.require_files(name, offered)
        for filename in sorted(offered & checkpoint.SETTINGS_FILES):
            hf_hub_download(name, filename, revision=revision, local_dir=folder, tqdm_class=_NoBar)
        # Refuse an unsupported model before fetching its weights.
        checkpoint.read_config(name, folder)
        for filename in sorted(offered & checkpoint.LARGE_FILES):
            # The hub's own bar hides when output is not a terminal, as in a container's log.
            hf_hub_download(name, filename, revision=revision, local_dir=folder, tqdm_class=_Bar)
    return folder


def download_files(name: str, filenames: Iterable[str], folder: Path) -> Path:
    revision = REVISIONS.get(name)
    with _explained(name):
        for filename in filenames:
            bar = _Bar if filename in checkpoint.LARGE_FILES else _NoBar
            hf_hub_download(name, filename, revision=revision, local_dir=folder, tqdm_class=bar)
    return folder


@contextmanager
def _explained(name: str) -> Iterator[None]:
    # A failure is reported once, by the caller, rather than for each retry and each file.
    logging.set_verbosity_error()
    warnings.filterwarnings("ignore", "Not enough free disk space")
    try:
        yield
    except ModelUnavailable:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _LOCAL_DISK_ERRORS:
            raise
        raise ModelUnavailable(_explain(name, error)) from error


def _explain(name: str, error: Exception) -> str:
    if isinstance(error, errors.HFValidationError):
        return f"{name!r} is neither a folder nor the name of a Hugging Face model."
    if isinstance(error, errors.RevisionNotFoundError) and name in REVISIONS:
        return f"Revision {REVISIONS[name]} of {name!r} is not offered: check HF_ENDPOINT."
    if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return f"Hugging Face offers no model {name!r}: check the name, or set HF_TOKEN."
    return (
        f"Could not download {name!r} from Hugging Face ({type(error).__name__}): "
        "check the connection, or name a folder that holds the model."
    )


class _Bar(tqdm):
    def __init__(self, **options: object) -> None:
        super().__init__(**{**options, "mininterval": 1})


class _NoBar(tqdm):
    def __init__(self, **options: object) -> None:
        super().__init__(**{**options, "disable": True})
