"""What an import left, as the API shows it."""


def conversations(tenant):
    return sorted(tenant.get("conversations?limit=200")["results"], key=lambda each: each["id"])


def contacts(tenant):
    return sorted(tenant.get("contacts?limit=200")["results"], key=lambda each: each["id"])


def texts(tenant, conversation):
    return [message["text"] for message in tenant.messages(conversation["id"])]


def contact_of(tenant, conversation_id):
    return tenant.conversation(conversation_id)["contact"]["id"]
