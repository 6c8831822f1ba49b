from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from agents.models import Run
from retrieval.models import Document
from tenants.models import Grant


def render_trace(run: Run, viewer: Grant) -> SafeString:
    return render_to_string("agents/trace.html", {"run": run, "steps": steps_for(run, viewer)})


def steps_for(run: Run, viewer: Grant) -> list[dict[str, Any]]:
    """Passages of documents that the viewer may not see, then or now, are only counted."""
    read = {passage["document_id"] for step in run.steps for passage in step.get("passages", [])}
    documents = Document.objects.visible_to(viewer).filter(id__in=read)
    visible = set(documents.values_list("id", flat=True))
    steps: list[dict[str, Any]] = []
    has_read_hidden = False
    for step in run.steps:
        passages = step.get("passages", [])
        shown = [
            passage
            for passage in passages
            if passage["document_id"] in visible
            and passage["classification"] in viewer.classifications
        ]
        # A later query may repeat what the model read in a hidden passage.
        query = "…" if has_read_hidden else step.get("query")
        if has_read_hidden and "invented" in step:  # and so may a refused reply
            step = {**step, "invented": ["…"]}
        if has_read_hidden and "arguments" in step:
            step = {**step, "arguments": dict.fromkeys(step["arguments"], "…")}
        steps.append(
            {**step, "query": query, "passages": shown, "hidden": len(passages) - len(shown)}
        )
        has_read_hidden = has_read_hidden or len(shown) < len(passages)
    return steps
