-- It runs as the owner, whom no policy binds, so it names the tenant itself. The 180-day floor is
-- here because the app's role cannot change it.
CREATE OR REPLACE FUNCTION balcao_expire_events(keep_days integer, batch_size integer)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp
AS $$
    DELETE FROM audit_event WHERE id IN (
        SELECT id FROM audit_event
        WHERE organization_id = NULLIF(current_setting('balcao.organization_id', true), '')::bigint
          AND created_at < now() - make_interval(days => least(greatest(keep_days, 180), 36500))
        ORDER BY created_at LIMIT batch_size
    ) RETURNING organization_id, id
$$;
