"""Running an organization's rules on a conversation, which the caller has locked and will save.

No rule can loop: each trigger is gone through once for an action, in a fixed order.
"""

from django.db.models import Q, QuerySet

from audit.trail import SYSTEM, record
from inbox.access import colleagues_on
from inbox.actions import state, transfers, triage
from inbox.models import Activity, Author, Conversation, Kind, Label, Labelling, Message
from inbox.models.rules import Rule, Trigger
from inbox.routing.conditions import Facts
from tenants.postgres.precompiled import Precompiled

# After one of these, rules may move a conversation that a person had moved.
FRESH_STARTS = (Activity.HANDED_BACK, Activity.RESOLVED, Activity.AUTO_RESOLVED)


def run(conversation: Conversation) -> None:
    news = conversation.news
    if not news.question and not news.transcribed and not news.was_passed_to_people:
        return
    rules = _active_rules(conversation.organization_id)
    if news.question:
        triggers = [Trigger.CREATED] if news.is_first_question else []
        for_it = [*triggers, Trigger.CUSTOMER_MESSAGE]
        _apply([rule for rule in rules if rule.when in for_it], conversation, news.question)
    if news.transcribed:
        _apply(_about_words(rules, news.transcribed), conversation, news.transcribed)
    if news.was_passed_to_people and conversation.taken_over_at is None:
        _apply([rule for rule in rules if rule.when == Trigger.HANDED_OFF], conversation, None)


def _about_words(rules: list[Rule], message: Message) -> list[Rule]:
    """Those that could not match a voice note when it came. The others have had their turn."""
    earlier = Message.objects.filter(conversation=message.conversation_id, id__lt=message.pk)
    is_first = not earlier.filter(author=Author.CUSTOMER, is_history=False).exists()
    triggers = [Trigger.CUSTOMER_MESSAGE, *([Trigger.CREATED] if is_first else [])]
    return [rule for rule in rules if rule.text_contains and rule.when in triggers]


@Precompiled
def _active_rules(organization_id: int) -> QuerySet[Rule]:
    return Rule.objects.filter(organization_id=organization_id, is_active=True)


def _apply(rules: list[Rule], conversation: Conversation, question: Message | None) -> None:
    """Where rules disagree, the last one wins. Rules that change nothing leave no line."""
    facts, matched, has_changed = Facts(conversation, question), [], False
    team_id, assignee_id, priority = None, None, ""
    for rule in rules:
        if facts.meet(rule):
            matched.append(rule)
            has_changed |= _add_labels(facts, rule.add_label_ids)  # which later rules see
            team_id, assignee_id = rule.team_id or team_id, rule.assignee_id or assignee_id
            priority = rule.priority or priority
    has_changed |= _prioritize(conversation, priority)
    if (team_id or assignee_id) and not _was_placed_by_a_person(conversation, question):
        has_changed |= _send_to_team(conversation, team_id)
        has_changed |= _send_to_person(conversation, assignee_id)
    for rule in matched if has_changed else ():
        particulars = {"rule": rule.name}
        state.add_activity(
            conversation, Activity.RULE_APPLIED, detail=rule.name, particulars=particulars
        )
        record("conversation.rule_applied", conversation, actor=SYSTEM, rule_id=rule.pk)


def _was_placed_by_a_person(conversation: Conversation, question: Message | None) -> bool:
    """No rule takes it from whoever took it, and no message undoes a transfer or a giving back."""
    if conversation.taken_over_at:
        return True
    if question is None or conversation.news.is_first_question:
        return False
    moves = Q(activity=Activity.TRANSFERRED) | Q(activity=Activity.UNASSIGNED, member__isnull=False)
    lines = conversation.messages.filter(moves | Q(activity__in=FRESH_STARTS), kind=Kind.ACTIVITY)
    latest = lines.order_by("-id").values_list("activity", flat=True).first()
    return latest is not None and latest not in FRESH_STARTS


def _add_labels(facts: Facts, label_ids: list[int]) -> bool:
    if not label_ids:
        return False
    conversation = facts.conversation
    labels = list(Label.objects.filter(id__in=set(label_ids) - facts.label_ids))
    Labelling.objects.bulk_create(
        Labelling(organization_id=label.organization_id, conversation=conversation, label=label)
        for label in labels
    )
    facts.label_ids.update(label.pk for label in labels)
    return bool(labels)


def _prioritize(conversation: Conversation, priority: str) -> bool:
    before = conversation.priority
    if priority and conversation.taken_over_at:
        conversation.raise_priority(priority)
    elif priority:
        conversation.priority = priority
    if conversation.priority != before and conversation.reply_due_at:
        state.schedule_reply(conversation)
    return conversation.priority != before


def _send_to_team(conversation: Conversation, team_id: int | None) -> bool:
    if team_id in (None, conversation.team_id):
        return False
    transfers.change_team(conversation, team_id, SYSTEM)
    return True


def _send_to_person(conversation: Conversation, member_id: int | None) -> bool:
    """It is routing that assigns it, since only there can their capacity be counted safely."""
    if member_id is None or member_id == conversation.wanted_assignee_id:
        return False
    if not colleagues_on(conversation).filter(id=member_id).exists():
        return False
    if conversation.assignee_id not in (None, member_id):
        triage.unassign(conversation, SYSTEM)
    conversation.wanted_assignee_id = member_id
    if not conversation.is_attended:  # being named is not yet taking it
        state.call_the_team(conversation)
    return True
