CREATE OR REPLACE FUNCTION balcao_due_destinations(moment timestamptz)
RETURNS TABLE (organization_id bigint, webhook_id bigint, account_id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT DISTINCT organization_id, webhook_id, account_id FROM inbox_dispatch
    WHERE due_at <= moment
$$;

CREATE OR REPLACE FUNCTION balcao_unconfirmed_dispatches(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_dispatch
    WHERE alert_at <= moment ORDER BY alert_at LIMIT 100
$$;

CREATE OR REPLACE FUNCTION balcao_accounts_with_arrivals(moment timestamptz)
RETURNS TABLE (organization_id bigint, account_id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT DISTINCT organization_id, account_id FROM inbox_arrival WHERE due_at <= moment
$$;

CREATE OR REPLACE FUNCTION balcao_windows_ending(since timestamptz, until timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_conversation
    WHERE reply_window_ends_at BETWEEN since AND until
    AND status <> 'resolved' AND archived_at IS NULL
$$;

CREATE OR REPLACE FUNCTION balcao_accounts_to_poll(moment timestamptz, kinds text[])
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_channelaccount
    WHERE kind = ANY(kinds) AND poll_due_at <= moment AND removed_at IS NULL
$$;
