-- Runs as the owner, inside the caller's tenant, for the reasons given in `inbox/lists/search.sql`.
CREATE OR REPLACE FUNCTION balcao_contacts_matching(wanted text)
RETURNS TABLE (id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp
SET work_mem = '64MB' SET enable_seqscan = off AS $$
    SELECT id FROM inbox_contact
    WHERE balcao_contact_words(organization_id, name, email, phone)
        @@ (SELECT balcao_query(NULLIF(current_setting('balcao.organization_id', true), '')::bigint, wanted))
    UNION
    SELECT id FROM inbox_contact
    WHERE attributes <> '{}' AND balcao_words(organization_id, jsonb_path_query_array(attributes, '$.*')::text)
        @@ (SELECT balcao_query(NULLIF(current_setting('balcao.organization_id', true), '')::bigint, wanted))
$$;
