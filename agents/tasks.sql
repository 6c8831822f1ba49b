-- Organizations with queued test cases that no living worker is running.
CREATE OR REPLACE FUNCTION balcao_stalled_cases(moment timestamptz)
RETURNS TABLE (organization_id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id FROM agents_case WHERE is_queued GROUP BY organization_id
    HAVING coalesce(max(leased_until) < moment, true)
$$;

-- Replies that fall due soon, and were too far off to be given a task when the customer wrote.
CREATE OR REPLACE FUNCTION balcao_replies_drawing_near(moment timestamptz, horizon timestamptz, distant interval)
RETURNS TABLE (organization_id bigint, id bigint, due_at_ms bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id, ceil(extract(epoch FROM reply_due_at) * 1000)::bigint
    FROM inbox_conversation
    WHERE reply_due_at > moment AND reply_due_at <= horizon AND lease_token IS NULL
    AND reply_due_at - last_asked_at > distant
    ORDER BY reply_due_at LIMIT 500
$$;

-- Writes that were approved and not yet run, or whose worker died.
CREATE OR REPLACE FUNCTION balcao_due_tool_calls(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM agents_toolcall WHERE due_at <= moment ORDER BY due_at LIMIT 500
$$;
