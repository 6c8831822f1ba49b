"""Meta's webhook bodies, as events."""

import re
import time

from inbox.channels.events import Echo, Event, Inbound, Receipt, Renumbering, Update
from inbox.channels.whatsapp import graph, wording
from inbox.contacts import phones
from inbox.models import Delivery
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.lib.lenient_json import LenientJson

STATUSES = {
    "sent": Delivery.SENT,
    "delivered": Delivery.DELIVERED,
    "read": Delivery.READ,
    "played": Delivery.READ,
    "failed": Delivery.FAILED,
}
NEEDS_NO_ANSWER = {"reaction", "revoke", "request_welcome", "system"}
NUMBER_CHANGES = {"user_changed_number", "user_changed_user_id", "customer_changed_number"}
PHONE = re.compile(r"\+?[0-9][0-9 ()-]{4,24}")


def updates(body: LenientJson) -> list[Update]:
    return [
        _update(entry, change)
        for entry in body["entry"].each()
        for change in entry["changes"].each()
    ]


def _update(entry: LenientJson, change: LenientJson) -> Update:
    value, field = change["value"], change["field"].text()
    if field not in ("messages", "smb_message_echoes"):
        return Update(account_id="", templates_changed=field.startswith("message_template_"))
    people = _people(value)
    events = [
        *(_message(message, people) for message in value["messages"].each()),
        *(_echo(message, people) for message in value["message_echoes"].each()),
        *map(_receipt, value["statuses"].each()),
    ]
    return Update(
        account_id=value["metadata"]["phone_number_id"].text(100),
        parent_id=entry["id"].text(100),
        address=phones.readable(value["metadata"]["display_phone_number"].text(50)),
        events=[event for event in events if event],
    )


def _people(value: LenientJson) -> dict[str, LenientJson]:
    contacts = value["contacts"].each()
    people = {contact[key].id(): contact for contact in contacts for key in ("wa_id", "user_id")}
    # A message that names no sender can only be from a batch's sole contact.
    return people | {"": contacts[0] if len(contacts) == 1 else LenientJson(None)}


def _message(message: LenientJson, people: dict[str, LenientJson]) -> Event | None:
    if message["type"].text() == "system" and message["system"]["type"].text() in NUMBER_CHANGES:
        return _renumbering(message)
    return _written(Inbound, message, message["from_user_id"].id(), message["from"].id(), people)


def _echo(message: LenientJson, people: dict[str, LenientJson]) -> Event | None:
    """Sent from the WhatsApp Business app, on a number that uses both it and the API."""
    return _written(Echo, message, message["to_user_id"].id(), message["to"].id(), people)


def _written(
    event: type[Inbound],
    message: LenientJson,
    user_id: str,
    phone: str,
    people: dict[str, LenientJson],
) -> Inbound | None:
    external_id, kind = message["id"].id(), message["type"].text(40)
    person = next((people[id] for id in (user_id, phone) if id and id in people), LenientJson(None))
    if not user_id and not phone:
        person = people[""]
    user_id, phone = user_id or person["user_id"].id(), phone or person["wa_id"].id()
    if not external_id or not (user_id or phone):
        return None
    content, profile = message[kind], person["profile"]
    return event(
        external_id=external_id,
        timestamp=_timestamp(message),
        sender_ids=_ids(user_id, phone),
        reply_to=_reply_to(user_id, phone),
        name=profile["name"].text(200) or profile["username"].text(200),
        phone=_phone(phone),
        text=wording.of(kind, content)[:MAX_TEXT_LENGTH],
        media_id=content["id"].id() if kind in wording.FILES else "",
        file_name=content["filename"].text(255) or wording.file_name(kind, content),
        refers_to=(
            content["message_id"] or content["original_message_id"] or message["context"]["id"]
        ).id(),
        origin=wording.origin_of(message),
        wants_answer=kind not in NEEDS_NO_ANSWER,
    )


def _renumbering(message: LenientJson) -> Renumbering | None:
    system = message["system"]
    user_id, phone = system["user_id"].id(), (system["wa_id"] or system["new_wa_id"]).id()
    old_user_id = system["previous_user_id"].id() or message["from_user_id"].id()
    old_phone, new_ids = message["from"].id(), _ids(user_id, phone)
    if not new_ids:
        return None
    return Renumbering(
        external_id=message["id"].id(),
        timestamp=_timestamp(message),
        old_ids=_ids(old_user_id, old_phone),
        new_ids=new_ids,
        retired_ids=[id for id in _ids("", old_phone) if id not in new_ids],
        reply_to=_reply_to(user_id, phone),
        phone=_phone(phone),
    )


def _receipt(status: LenientJson) -> Receipt | None:
    state = STATUSES.get(status["status"].text())
    if state is None or not status["id"].id():
        return None
    error = status["errors"].first()
    code = error["code"].number()
    return Receipt(
        external_id=status["id"].id(),
        timestamp=_timestamp(status),
        recipient_ids=_ids(status["recipient_user_id"].id(), status["recipient_id"].id()),
        reference=status["biz_opaque_callback_data"].id(),
        status=state.value,
        problem=graph.problem_of(code).value if state == Delivery.FAILED else "",
        code=code,
        details=graph.details_of(error),
    )


def _ids(user_id: str, wa_id: str) -> list[str]:
    spellings = phones.spellings(wa_id) if PHONE.fullmatch(wa_id) else [wa_id]
    return list(dict.fromkeys(filter(None, [user_id, *spellings])))


def _reply_to(user_id: str, wa_id: str) -> str:
    """The number exactly as Meta spelt it. Without a plus, Meta may add a country code."""
    return f"+{phones.digits_of(wa_id)}" if PHONE.fullmatch(wa_id) else user_id or wa_id


def _phone(wa_id: str) -> str:
    return f"+{phones.canonical(wa_id)}" if PHONE.fullmatch(wa_id) else ""


def _timestamp(event: LenientJson) -> int:
    now = int(time.time())
    return min(event["timestamp"].number(2**63) or now, now)
