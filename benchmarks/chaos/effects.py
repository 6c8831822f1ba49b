"""Judges what left an organization by what reached the other end, and its routing by its rows."""

from collections import Counter

from benchmarks.chaos.shops import CAPACITY, OPERATORS, Shop

THEIRS = "organization_id = (SELECT id FROM tenants_organization WHERE slug = %s)"
# A mail has no id of ours to be known by, so mails are compared by their number for each customer.
REPLIES = f"""
    SELECT c.channel, CASE c.channel WHEN 'email' THEN p.email ELSE m.id::text END, m.delivery
    FROM inbox_message m JOIN inbox_conversation c ON c.id = m.conversation_id
    JOIN inbox_contact p ON p.id = c.contact_id WHERE m.delivery <> '' AND m.{THEIRS}
"""
WRITES = f"SELECT customer->>'external_id', status FROM agents_toolcall WHERE is_write AND {THEIRS}"
WITH_PEOPLE = f"""
    SELECT assignee_id FROM inbox_conversation WHERE owner = 'human' AND status = 'open'
    AND (assignee_id IS NOT NULL OR taken_over_at IS NULL) AND {THEIRS}
"""
MISSENT, MISWRITTEN, MISROUTED = "not sent, or twice", "write not made, or twice", "misrouted"
UNSETTLED, IN_DOUBT = "unsettled", "in doubt"


def judge(shop: Shop) -> Counter[str]:
    counts: Counter[str] = Counter()
    for part in (_deliveries, _writes, _routing):
        counts.update(part(shop))
    return counts


def _deliveries(shop: Shop) -> Counter[str]:
    arrived = Counter(("gateway", str(event["id"])) for event in shop.gateway.events)
    arrived.update(("email", each["To"].addresses[0].addr_spec) for each in shop.smtp.mails)
    rows = shop.stack.sql(REPLIES, [shop.api.slug])
    sure = Counter(row[:2] for row in rows if row[2] in ("sent", "delivered", "read"))
    unsure = Counter(row[:2] for row in rows if row[2] == "unknown")
    pending = sum(row[2] == "pending" for row in rows)
    failed = sum(row[2] == "failed" for row in rows)  # these servers refuse nothing
    wrong = (sure - arrived).total() + (arrived - sure - unsure).total() + pending + failed
    sent = {"mails": len(shop.smtp.mails), "gateway sends": len(shop.gateway.events)}
    return Counter({MISSENT: wrong, UNSETTLED: pending, IN_DOUBT: unsure.total(), **sent})


def _writes(shop: Shop) -> Counter[str]:
    made = Counter(customer for customer, _order in shop.store.cancelled)
    rows = shop.stack.sql(WRITES, [shop.api.slug])
    running = sum(status == "running" for _customer, status in rows)
    done = {customer for customer, status in rows if status == "done"}
    in_doubt = {customer for customer, status in rows if status in ("unknown", "running")}
    wrong = len(done ^ (set(made) - in_doubt)) + running + sum(count > 1 for count in made.values())
    unknown = sum(status == "unknown" for _customer, status in rows)
    counts = {MISWRITTEN: wrong, UNSETTLED: running, IN_DOUBT: unknown, "writes": made.total()}
    return Counter(counts)


def _routing(shop: Shop) -> Counter[str]:
    loads = Counter(id for (id,) in shop.stack.sql(WITH_PEOPLE, [shop.api.slug]))
    waiting = loads.pop(None, 0)
    overfull = sum(load > CAPACITY for load in loads.values())
    neglected = min(waiting, max(0, OPERATORS * CAPACITY - loads.total()))
    counts = {MISROUTED: overfull + neglected, UNSETTLED: neglected, "assigned": loads.total()}
    return Counter(counts)
