CREATE OR REPLACE FUNCTION balcao_organizations_to_push(moment timestamptz)
RETURNS TABLE (id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT DISTINCT organization_id FROM inbox_notification WHERE push_due_at <= moment
$$;

CREATE OR REPLACE FUNCTION balcao_devices_to_push(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_pushsubscription
    WHERE NOT (waiting_ids = '{}') AND due_at <= moment ORDER BY due_at LIMIT 50
$$;
