"""The existing article that may answer a gap: the one that customers picked, or the nearest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Count, Exists, OuterRef

from agents.models import Gap, Question
from inbox.models import Citation
from retrieval.models import Document
from retrieval.search import Audience
from retrieval.search.neighbours import nearest_document
from tenants.models import Grant

FEWEST_PICKERS = 2
# A question that customers mean in different ways, such as "what is its power?", needs its choices.
PICKERS_PER_DISSENTER = 2


@dataclass(frozen=True)
class Proposal:
    document: Document
    picked_by: int = 0  # customers


def proposal_for(gap: Gap, questions: Sequence[Question], viewer: Grant) -> Proposal | None:
    """Among what both the agent and the viewer may read. The most typical question comes first."""
    audience = Audience.of_agent(gap.organization, gap.site_id)
    shared = set(audience.classifications) & set(viewer.classifications)
    documents = Document.objects.visible_to(viewer).quotable_on(gap.site_id)
    if (agreed := agreed_pick(gap)) and (picked := documents.filter(id=agreed[0]).first()):
        return Proposal(picked, agreed[1])
    wrong = [question.message_id for question in questions if question.was_answered_wrongly]
    misleading = Citation.objects.filter(message__in=wrong).values_list("document", flat=True)
    id = nearest_document(
        questions[0].text,
        {questions[0].embedding_model: list(map(float, questions[0].vector))},
        replace(audience, classifications=tuple(shared)),
        other_than=set(misleading),
    )
    nearest = documents.filter(id=id or 0).first()
    return Proposal(nearest) if nearest else None


def agreed_pick(gap: Gap) -> tuple[int, int] | None:
    """A document's id, and how many customers picked it."""
    # The answer was then marked as wrong, or did not help.
    undone = gap.questions.filter(
        conversation=OuterRef("conversation"), picked=None, through__gte=OuterRef("through")
    )
    picks = gap.questions.current().exclude(picked=None).exclude(Exists(undone))
    customers = Count("conversation__contact", distinct=True)
    votes = Counter(dict(picks.values_list("picked").annotate(customers)))
    for document_id, count in votes.most_common(1):
        if count >= max(FEWEST_PICKERS, PICKERS_PER_DISSENTER * (votes.total() - count)):
            return document_id, count
    return None
