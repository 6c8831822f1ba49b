CREATE OR REPLACE FUNCTION balcao_account_by_path_key(wanted text)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM inbox_channelaccount
    WHERE path_key = wanted
$$;
