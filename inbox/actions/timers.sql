CREATE OR REPLACE FUNCTION balcao_ended_snoozes(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_conversation
    WHERE snoozed_until <= moment AND archived_at IS NULL ORDER BY snoozed_until LIMIT 500
$$;

CREATE OR REPLACE FUNCTION balcao_silent_conversations(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT c.organization_id, c.id FROM tenants_organization o, LATERAL (
        SELECT organization_id, id FROM inbox_conversation
        WHERE organization_id = o.id AND archived_at IS NULL
        AND status = 'open' AND NOT (owner = 'human' OR has_draft)
        AND last_message_at < moment - make_interval(hours => o.inbox_auto_resolve_hours)
        AND updated_at < moment - make_interval(hours => o.inbox_auto_resolve_hours)
        AND asked_through <= answered_through
        ORDER BY last_message_at LIMIT 200
    ) c WHERE o.inbox_auto_resolve_hours > 0
$$;
