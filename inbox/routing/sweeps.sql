CREATE OR REPLACE FUNCTION balcao_organizations_with_a_queue()
RETURNS TABLE (id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT o.id FROM tenants_organization o, LATERAL (
        SELECT FROM inbox_conversation
        WHERE organization_id = o.id AND archived_at IS NULL AND status = 'open'
        AND (owner = 'human' OR has_draft) AND waiting_since IS NOT NULL AND assignee_id IS NULL
        LIMIT 1
    ) queued WHERE o.has_teams OR o.has_rules
$$;

CREATE OR REPLACE FUNCTION balcao_passed_deadlines(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_conversation
    WHERE sla_check_at <= moment ORDER BY sla_check_at LIMIT 200
$$;
