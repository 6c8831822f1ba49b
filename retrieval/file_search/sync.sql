CREATE OR REPLACE FUNCTION balcao_due_remote_copies(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM retrieval_remotecopy WHERE work_due_at <= moment
    ORDER BY work_due_at LIMIT 100
$$;
