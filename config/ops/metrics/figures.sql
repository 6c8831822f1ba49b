-- Each function here reads a range of an index that exists anyway, so intake pays nothing for
-- metrics. Ranges have both ends, and OFFSET 0 keeps them per organization, or the planner would
-- read whole tables. In this one, ids grow with time, so it walks back from the newest message to
-- the first that is too old.
CREATE OR REPLACE FUNCTION balcao_recent_intake(since timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_message WHERE author = 'customer'
    AND particulars -> 'is_imported' IS NULL
    AND created_at >= since AND id BETWEEN coalesce((
        SELECT id FROM inbox_message WHERE created_at + interval '0' < since
        ORDER BY id DESC LIMIT 1
    ), 0) AND (SELECT max(id) FROM inbox_message)
$$;

CREATE OR REPLACE FUNCTION balcao_due_replies(moment timestamptz, most bigint)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_conversation
    WHERE reply_due_at <= moment ORDER BY reply_due_at LIMIT most
$$;

CREATE OR REPLACE FUNCTION balcao_recent_runs(since timestamptz, until timestamptz, wanted text)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT o.id, run.id FROM tenants_organization o, LATERAL (
        SELECT id FROM agents_run
        WHERE organization_id = o.id AND started_at BETWEEN since AND until
        AND outcome = wanted AND conversation_id + 0 IS NOT NULL OFFSET 0
    ) run
$$;

CREATE OR REPLACE FUNCTION balcao_recent_searches(since timestamptz, until timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT o.id, search.id 
        FROM tenants_organization o, LATERAL (
            SELECT id, (context ->> 'latency_ms')::float AS latency FROM ai_interactions
            WHERE organization_id = o.id AND type = 'rag_query' AND created_at BETWEEN since AND until
            OFFSET 0
        ) search
$$;

CREATE OR REPLACE FUNCTION balcao_searches_at_percentiles(since timestamptz, until timestamptz, fractions float[])
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    WITH searches AS (SELECT o.id AS organization_id, search.* 
        FROM tenants_organization o, LATERAL (
            SELECT id, (context ->> 'latency_ms')::float AS latency FROM ai_interactions
            WHERE organization_id = o.id AND type = 'rag_query' AND created_at BETWEEN since AND until
            OFFSET 0
        ) search
    )
                SELECT found.organization_id, found.id FROM unnest((
                    SELECT percentile_disc(fractions) WITHIN GROUP (ORDER BY latency) FROM searches
                )) WITH ORDINALITY AS wanted (latency, place), LATERAL (
                    SELECT * FROM searches WHERE latency = wanted.latency LIMIT 1
                ) found ORDER BY place
$$;

-- Only the first of a queue has a due time, and an index. The rest are found through it.
CREATE OR REPLACE FUNCTION balcao_pending_dispatches(to_webhooks boolean, most bigint)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT head.organization_id, queued.id FROM inbox_dispatch head, LATERAL (
        SELECT id FROM inbox_dispatch WHERE conversation_id = head.conversation_id
        AND webhook_id IS NOT DISTINCT FROM head.webhook_id AND status = 'pending' OFFSET 0
    ) queued
    WHERE head.due_at BETWEEN '-infinity' AND 'infinity'
    AND (head.webhook_id IS NOT NULL) = to_webhooks LIMIT most
$$;

CREATE OR REPLACE FUNCTION balcao_oldest_pending_dispatch(to_webhooks boolean)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_dispatch
    WHERE due_at BETWEEN '-infinity' AND 'infinity'
    AND (webhook_id IS NOT NULL) = to_webhooks ORDER BY queued_at LIMIT 1
$$;

CREATE OR REPLACE FUNCTION balcao_paused_services(since timestamptz, wanted text)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM tenants_outage WHERE retry_at > since AND kind = wanted
$$;
