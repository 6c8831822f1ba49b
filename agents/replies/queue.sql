-- Each organization's first replies that are due by the horizon, and that no living worker holds.
CREATE OR REPLACE FUNCTION balcao_next_replies(
    moment timestamptz, horizon timestamptz, passed_over bigint[], most bigint
)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM (
        SELECT organization_id, id, row_number() OVER (
            PARTITION BY organization_id ORDER BY priority_rank, reply_due_at
        ) AS place
        FROM inbox_conversation
        WHERE reply_due_at <= horizon AND (lease_token IS NULL OR lease_expires_at < moment)
        AND id <> ALL(passed_over)
    ) due WHERE place <= most ORDER BY place
$$;
