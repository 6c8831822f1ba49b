CREATE OR REPLACE FUNCTION balcao_unseen_replies_due(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, conversation_id FROM inbox_unseenreply WHERE due_at <= moment
    GROUP BY organization_id, conversation_id ORDER BY min(due_at) LIMIT 20
$$;
