-- Organizations take turns, and small documents go first.
CREATE OR REPLACE FUNCTION balcao_due_revisions(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM retrieval_revision WHERE work_due_at <= moment
    ORDER BY row_number() OVER (PARTITION BY organization_id ORDER BY size, id), size
    LIMIT 100
$$;
