from django.db import migrations

# Until now every contact had at most one chat visitor, and so needed no thread.
NAME_CHAT_THREADS = """
    UPDATE inbox_conversation c SET thread_id = i.external_id FROM inbox_identity i
    WHERE c.channel = 'chat' AND c.thread_id = ''
    AND i.contact_id = c.contact_id AND i.channel = 'chat'
"""
# Beside one of these ids, a detail came from a program, a channel or an import that proved it.
VOUCH_FOR_DETAILS = """
    UPDATE inbox_contact c SET vouched_phone = phone,
        vouched_email = CASE WHEN lower(attributes ->> 'unverified_email') = lower(email)
            THEN '' ELSE email END
    WHERE (phone <> '' OR email <> '') AND EXISTS (
        SELECT FROM inbox_identity i
        WHERE i.contact_id = c.id AND i.channel IN ('api', 'whatsapp', 'gateway')
    )
"""


class Migration(migrations.Migration):
    dependencies = [("inbox", "0021_contacts")]

    operations = [
        migrations.RunSQL([NAME_CHAT_THREADS, VOUCH_FOR_DETAILS], migrations.RunSQL.noop),
    ]
