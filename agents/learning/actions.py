"""What admins do to a gap."""

from django.db import transaction
from django.utils.translation import gettext as _

from agents.learning import articles
from agents.learning.checking import await_check, lock_gaps
from agents.learning.teaching import teach
from agents.models import Gap, GapState
from agents.models.gap import AWAITS_A_PASS
from agents.wakeups import wake_learner
from audit.trail import record
from retrieval.models import Document
from tenants.errors import Conflict, NotFound, Refused
from tenants.models import Grant


@transaction.atomic
def fill_gap(
    grant: Grant, gap_id: int, article: articles.Article, *, replacing: int | None = None
) -> Document:
    """`replacing` is the article that the admin saw on the gap, so a second click adds none."""
    gap = _lock_for(grant, gap_id)
    if gap.article_id != replacing:
        message = _("An article was published for this gap meanwhile. Reload to see it.")
        raise Conflict("already_filled", message)
    document = articles.publish(grant, article)
    check_against(grant, gap, document)
    return document


@transaction.atomic
def link_article(grant: Grant, gap_id: int, document_id: int) -> list[str]:
    """Gives an existing article the gap's questions, and tests it. Returns those that it lacked."""
    gap = _lock_for(grant, gap_id)
    document = Document.objects.visible_to(grant).filter(id=document_id).first()
    if document is None:
        raise NotFound(field="document_id")
    added = teach(grant, gap, document.pk)
    check_against(grant, gap, document)
    return added


def check_against(grant: Grant, gap: Gap, document: Document) -> None:
    await_check(gap, document)
    record("gap.filled", gap, actor=grant.actor, document_id=document.pk)
    wake_learner(for_an_article=True)


@transaction.atomic
def dismiss_gap(grant: Grant, gap_id: int) -> None:
    """It goes on collecting its question, out of sight."""
    gap = _lock_for(grant, gap_id)
    gap.state = GapState.DISMISSED
    gap.save()
    record("gap.dismissed", gap, actor=grant.actor)


@transaction.atomic
def restore_gap(grant: Grant, gap_id: int) -> None:
    gap = _lock_for(grant, gap_id)
    if gap.state == GapState.DISMISSED:
        gap.state = GapState.CLOSED if gap.closed_at else GapState.OPEN
        gap.save()
        record("gap.restored", gap, actor=grant.actor)


@transaction.atomic
def separate_question(grant: Grant, gap_id: int, question_id: int) -> None:
    """Gives a question that was grouped by mistake a gap of its own."""
    gap = _lock_for(grant, gap_id)
    questions = gap.questions.current()
    if not questions.filter(id=question_id).exists():
        raise NotFound
    if questions.count() > 1:
        own = Gap.objects.create(organization_id=gap.organization_id, site_id=gap.site_id)
        gap.questions.filter(id=question_id).update(gap=own)
        record("gap.split", gap, actor=grant.actor, question_id=question_id, new_gap_id=own.pk)


@transaction.atomic
def merge_gaps(grant: Grant, gap_id: int, other_id: int) -> None:
    """The other gap's questions join this one, which stays filled only if both were."""
    gap = _lock_for(grant, gap_id)
    gaps = Gap.objects.visible_to(grant)
    other = gaps.filter(id=other_id).first()
    if other is None:
        raise NotFound(_("That gap is gone. It may have been merged already."), "other_id")
    if other == gap or other.site_id != gap.site_id:
        raise Refused("invalid", _("Choose another gap of the same site."), "other_id")
    if len(gaps.closed().filter(id__in=[gap_id, other_id])) == 2:
        gap.closed_at = max(filter(None, [gap.closed_at, other.closed_at]))
    elif gap.state not in (GapState.DISMISSED, *AWAITS_A_PASS):
        gap.state, gap.closed_at = GapState.OPEN, None
    gap.article_id = gap.article_id or other.article_id
    other.questions.filter(article=None).update(article=other.article_id)
    other.questions.update(gap=gap)
    other.delete()
    gap.save()
    record("gap.merged", gap, actor=grant.actor, other_id=other_id)


def _lock_for(grant: Grant, gap_id: int) -> Gap:
    lock_gaps(grant.organization_id)
    if gap := Gap.objects.visible_to(grant).filter(id=gap_id).first():
        return gap
    raise NotFound
