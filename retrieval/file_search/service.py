"""The calls to Google File Search."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import TYPE_CHECKING, Any

from django.conf import settings

from retrieval.file_search.usage import Usage
from retrieval.models import Document
from retrieval.providers import ModelUnavailable, cause_of, gemini_client, thinking_config

if TYPE_CHECKING:
    from google.genai.types import GenerateContentResponse

TOP_K = 5
EVERY_SITE = "all"
INSTRUCTION = "Use File Search to find passages about the user's text. Answer in one short line."


class UploadRejected(Exception):
    pass


class StoreLost(Exception):
    """It was deleted at Google, or the key is now another project's."""

    def __init__(self, store: str) -> None:
        super().__init__(store)
        self.store = store


def create_store(organization_id: int) -> str:
    config: Any = {"display_name": f"balcao-{organization_id}"}
    return str(gemini_client().file_search_stores.create(config=config).name)


def start_upload(store: str, document: Document) -> str:
    """Returns the operation alone."""
    return upload(store, document)[0]


def upload(store: str, document: Document) -> tuple[str, str]:
    """Sends the text that we extracted, so both backends read the same.

    Returns the operation, and the remote document's name if Google gives it this early.
    """
    labels = {
        "organization": document.organization_id,
        "site": document.site_id or EVERY_SITE,
        "classification": document.classification,
        "revision": document.live_id,
    }
    config: Any = {
        "mime_type": "text/plain",
        "display_name": document.title,
        "custom_metadata": [{"key": k, "string_value": str(v)} for k, v in labels.items()],
    }
    with _noticing_a_lost_store(store):
        operation = gemini_client().file_search_stores.upload_to_file_search_store(
            file_search_store_name=store, file=io.BytesIO(document.text.encode()), config=config
        )
    return str(operation.name), (operation.response and operation.response.document_name) or ""


def uploaded_name(operation_name: str, early_name: str = "") -> str:
    """The remote document's name, or "" while Google is still indexing it."""
    from google.genai import types

    pending = types.UploadToFileSearchStoreOperation(name=operation_name)  # type: ignore[call-arg]
    with _noticing_a_lost_store(operation_name):
        operation = gemini_client().operations.get(pending)
    if operation.error:
        raise UploadRejected
    # Some operations never say `done`: they only name the document, or say nothing at all.
    if operation.response and operation.response.document_name:
        return operation.response.document_name
    if early_name:
        return early_name if _is_indexed(early_name) else ""
    if operation.done:
        raise UploadRejected
    return ""


def _is_indexed(document_name: str) -> bool:
    from google.genai.types import DocumentState

    with _noticing_a_lost_store(document_name):
        state = gemini_client().file_search_stores.documents.get(name=document_name).state
    if state == DocumentState.STATE_FAILED:
        raise UploadRejected
    return state == DocumentState.STATE_ACTIVE


def delete(document_name: str) -> None:
    from google.genai import errors

    try:
        with _noticing_a_lost_store(document_name):
            gemini_client().file_search_stores.documents.delete(
                name=document_name, config={"force": True}
            )
    except errors.ClientError as error:
        if error.code != 404:
            raise


def filter_for(
    organization_id: int, classifications: Sequence[str], site_ids: Sequence[int] | None
) -> str:
    """Built from ids and fixed names alone, never from what a user typed."""
    allowed: dict[str, Sequence[object]] = {
        "organization": [organization_id],
        "classification": classifications,
    }
    if site_ids is not None:
        allowed["site"] = [EVERY_SITE, *site_ids]
    clauses = [[f'{key}="{value}"' for value in values] for key, values in allowed.items()]
    return " AND ".join(f"({' OR '.join(each)})" if each[1:] else each[0] for each in clauses)


def retrieve(
    store: str, query: str, metadata_filter: str, usage: Usage | None = None
) -> tuple[list[tuple[int, str]], int]:
    """The retrieved chunks as (revision id, text), and the tokens that the request cost.

    `usage` is filled in even if this raises, since a blocked reply is billed too.
    """
    usage = usage or Usage()
    reply = _ask(store, query, metadata_filter)
    if reply.usage_metadata:
        usage.count(reply.usage_metadata)
    if not reply.candidates:
        raise _unfinished(reply.prompt_feedback.block_reason if reply.prompt_feedback else None)
    candidate = reply.candidates[0]
    grounding = candidate.grounding_metadata
    chunks = []
    for chunk in (grounding and grounding.grounding_chunks) or []:
        if (found := chunk.retrieved_context) and found.text:
            labels = {each.key: each.string_value or "" for each in found.custom_metadata or []}
            if labels.get("revision", "").isdecimal():
                chunks.append((int(labels["revision"]), found.text))
    # Chunks are good however the answer ended. Having none means "no match" only if it ended well.
    if not chunks and candidate.finish_reason != "STOP":
        raise _unfinished(candidate.finish_reason)
    return chunks[:TOP_K], usage.tokens


def _unfinished(reason: Enum | None) -> ModelUnavailable:
    ending = f"blocked or cut off ({reason.value})" if reason else "blocked or empty"
    return ModelUnavailable(f"Google File Search failed: the reply was {ending}")


def _ask(store: str, query: str, metadata_filter: str) -> "GenerateContentResponse":
    from google.genai import types

    model = settings.GEMINI_MODEL
    thinking = thinking_config(model)
    tool = types.FileSearch(
        file_search_store_names=[store], top_k=TOP_K, metadata_filter=metadata_filter
    )
    config = types.GenerateContentConfig(
        system_instruction=INSTRUCTION,
        tools=[types.Tool(file_search=tool)],
        thinking_config=types.ThinkingConfig(**thinking) if thinking else None,
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        automatic_continuation=False,
    )
    models = gemini_client().models
    try:
        with _noticing_a_lost_store(store):
            return models.generate_content(model=model, contents=query, config=config)
    except StoreLost:
        raise
    except Exception as error:  # the SDK's, its HTTP client's and JSON's share no base
        raise ModelUnavailable(f"Google File Search failed: {cause_of(error)}") from error


@contextmanager
def _noticing_a_lost_store(name: str) -> Iterator[None]:
    """Around a call about a store, or about a document or an operation in it."""
    from google.genai import errors

    try:
        yield
    except errors.ClientError as error:
        store = "/".join(name.split("/")[:2])
        # A suspended key gets the same 403 as a deleted store, but cannot list the stores. To
        # forget a store that still exists would leave its texts with Google for ever.
        if error.code in (403, 404):
            stores = gemini_client().file_search_stores.list()
            if all(each.name != store for each in stores):
                raise StoreLost(store) from error
        raise
