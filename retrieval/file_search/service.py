"""The calls to Google File Search."""

import io
from collections.abc import Sequence
from typing import Any

from django.conf import settings

from retrieval.models import Document
from retrieval.providers import ModelUnavailable, cause_of, gemini_client

TOP_K = 5
EVERY_SITE = "all"
INSTRUCTION = "Use File Search to find passages about the user's text. Answer in one short line."


class UploadRejected(Exception):
    pass


def create_store(organization_id: int) -> str:
    config: Any = {"display_name": f"balcao-{organization_id}"}
    return str(gemini_client().file_search_stores.create(config=config).name)


def start_upload(store: str, document: Document) -> str:
    """Sends the text that we extracted, so both backends read the same. Returns the operation."""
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
    operation = gemini_client().file_search_stores.upload_to_file_search_store(
        file_search_store_name=store, file=io.BytesIO(document.text.encode()), config=config
    )
    return str(operation.name)


def uploaded_name(operation_name: str) -> str:
    """The remote document's name, or "" while Google is still indexing it."""
    from google.genai import types

    pending = types.UploadToFileSearchStoreOperation(name=operation_name)  # type: ignore[call-arg]
    operation = gemini_client().operations.get(pending)
    if not operation.done:
        return ""
    if operation.error or not operation.response or not operation.response.document_name:
        raise UploadRejected
    return operation.response.document_name


def delete(document_name: str) -> None:
    from google.genai import errors

    try:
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


def retrieve(store: str, query: str, metadata_filter: str) -> tuple[list[tuple[int, str]], int]:
    """The retrieved chunks as (revision id, text), and the tokens that the request cost."""
    from google.genai import types

    tool = types.FileSearch(
        file_search_store_names=[store], top_k=TOP_K, metadata_filter=metadata_filter
    )
    config = types.GenerateContentConfig(
        system_instruction=INSTRUCTION,
        tools=[types.Tool(file_search=tool)],
        thinking_config=types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW),
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        automatic_continuation=False,
    )
    models = gemini_client().models
    try:
        reply = models.generate_content(model=settings.GEMINI_MODEL, contents=query, config=config)
    except Exception as error:  # the SDK's, its HTTP client's and JSON's share no base
        raise ModelUnavailable(f"Google File Search failed: {cause_of(error)}") from error
    if not reply.candidates:  # which does not mean that no document has the answer
        raise ModelUnavailable("Google File Search failed: the reply was blocked or empty")
    grounding = reply.candidates[0].grounding_metadata
    chunks = []
    for chunk in (grounding and grounding.grounding_chunks) or []:
        if (found := chunk.retrieved_context) and found.text:
            labels = {each.key: each.string_value or "" for each in found.custom_metadata or []}
            if labels.get("revision", "").isdecimal():
                chunks.append((int(labels["revision"]), found.text))
    tokens = (reply.usage_metadata and reply.usage_metadata.total_token_count) or 0
    return chunks[:TOP_K], tokens
