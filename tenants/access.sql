CREATE OR REPLACE FUNCTION balcao_valid_key(wanted text)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM tenants_apikey
    WHERE digest = wanted AND revoked_at IS NULL
$$;

CREATE OR REPLACE FUNCTION balcao_members_of_user(wanted bigint)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT m.organization_id, m.id FROM tenants_member m JOIN tenants_user u ON u.id = m.user_id
    WHERE u.id = wanted AND u.is_active AND m.is_active ORDER BY m.id
$$;

CREATE OR REPLACE FUNCTION balcao_organization_by_slug(wanted text)
RETURNS TABLE (id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT id FROM tenants_organization WHERE slug = wanted
$$;

CREATE OR REPLACE FUNCTION balcao_organizations()
RETURNS TABLE (id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT id FROM tenants_organization ORDER BY id
$$;

-- Deactivated memberships too.
CREATE OR REPLACE FUNCTION balcao_members_ever_of_user(wanted bigint)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM tenants_member WHERE user_id = wanted ORDER BY id
$$;
