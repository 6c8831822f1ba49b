"""Search without accents, and the sweep's view of what is due.

Under row-level security PostgreSQL will not use a GIN index, so the owner searches, inside the
caller's own tenant, and returns ids. Each indexed word starts with its organization's id, so one
organization's common word costs the others nothing.
"""

from django.db import migrations

from tenants.postgres.functions import cross_tenant_function
from tenants.postgres.isolation import CURRENT_TENANT

WORDS = r"""
CREATE FUNCTION balcao_words(organization bigint, content text) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$ BEGIN
    RETURN array_to_tsvector(ARRAY(
        SELECT organization::text || ':' || left(word, 40) FROM unnest(regexp_split_to_array(
            lower(regexp_replace(normalize(content, NFKD), '[\u0300-\u036f]', '', 'g')),
            '[^[:alnum:]]+'
        )) word WHERE word <> ''
    ));
END $$;

-- A phone is found by its last 4 digits, and with or without its area and country codes.
CREATE FUNCTION balcao_contact_words(organization bigint, name text, email text, phone text)
RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$
DECLARE digits text := regexp_replace(phone, '\D', '', 'g');
BEGIN
    RETURN public.balcao_words(organization, array_to_string(ARRAY[
        name, email, phone, digits,
        right(digits, 4), right(digits, 8), right(digits, 9), right(digits, 10), right(digits, 11)
    ], ' '));
END $$;

-- Every word must be there. One of three letters or more may be the start of a longer one.
CREATE FUNCTION balcao_query(organization bigint, content text) RETURNS tsquery
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$ BEGIN
    RETURN (
        SELECT string_agg(
            quote_literal(word) || CASE WHEN word ~ ':...' THEN ':*' ELSE '' END, ' & '
        )::tsquery
        FROM unnest(tsvector_to_array(public.balcao_words(organization, content))) word
    );
END $$;

CREATE INDEX message_words ON inbox_message
USING gin (balcao_words(organization_id, text)) WHERE kind = 'text';
CREATE INDEX contact_words ON inbox_contact
USING gin (balcao_contact_words(organization_id, name, email, phone));
"""


class Migration(migrations.Migration):
    dependencies = [("inbox", "0002_queues_and_attachments")]

    operations = [
        migrations.RunSQL(
            [WORDS], "DROP FUNCTION balcao_query, balcao_contact_words, balcao_words CASCADE"
        ),
        cross_tenant_function(
            "conversations_matching(wanted text)",
            ["id"],
            f"""
            SELECT conversation_id FROM inbox_message WHERE kind = 'text'
            AND balcao_words(organization_id, text) @@ (SELECT balcao_query({CURRENT_TENANT}, wanted))
            UNION
            SELECT c.id FROM inbox_contact p JOIN inbox_conversation c ON c.contact_id = p.id
            WHERE balcao_contact_words(p.organization_id, name, email, phone)
                @@ (SELECT balcao_query({CURRENT_TENANT}, wanted))
            """,
        ),
        # A bitmap that outgrows work_mem turns lossy, and every row of its pages is split again.
        migrations.RunSQL(
            "ALTER FUNCTION balcao_conversations_matching SET work_mem = '64MB' SET enable_seqscan = off",
            migrations.RunSQL.noop,
        ),
        cross_tenant_function(
            "ended_snoozes(moment timestamptz)",
            ["organization_id", "id"],
            """
            SELECT organization_id, id FROM inbox_conversation
            WHERE snoozed_until <= moment AND archived_at IS NULL ORDER BY snoozed_until LIMIT 500
            """,
        ),
        cross_tenant_function(
            "silent_conversations(moment timestamptz)",
            ["organization_id", "id"],
            """
            SELECT c.organization_id, c.id FROM tenants_organization o, LATERAL (
                SELECT organization_id, id FROM inbox_conversation
                WHERE organization_id = o.id AND archived_at IS NULL
                AND status = 'open' AND NOT (owner = 'human' OR has_draft)
                AND last_message_at < moment - make_interval(hours => o.inbox_auto_resolve_hours)
                AND updated_at < moment - make_interval(hours => o.inbox_auto_resolve_hours)
                AND asked_through <= answered_through
                ORDER BY last_message_at LIMIT 200
            ) c WHERE o.inbox_auto_resolve_hours > 0
            """,
        ),
    ]
