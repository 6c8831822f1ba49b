-- An organization syncs one website at a time, and the one whose last turn is longest ago goes next.
CREATE OR REPLACE FUNCTION balcao_due_sources(moment timestamptz, at_once integer)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    WITH turns AS (
        SELECT organization_id, max(lease_until) AS until FROM retrieval_source
        GROUP BY organization_id
    )
    SELECT organization_id, id FROM retrieval_source JOIN turns USING (organization_id)
    WHERE work_due_at <= moment AND (until IS NULL OR until <= moment)
        AND (SELECT count(*) FROM turns WHERE until > moment) < at_once
    ORDER BY until NULLS FIRST, lease_until NULLS FIRST, id
    LIMIT 20
$$;
