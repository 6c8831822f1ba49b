CREATE OR REPLACE FUNCTION balcao_members_to_mail(moment timestamptz)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT n.organization_id, n.member_id
    FROM inbox_notification n JOIN inbox_notificationchoices c ON c.member_id = n.member_id
    WHERE n.mail_due_at <= moment AND c.next_mail_at <= moment
    GROUP BY n.organization_id, n.member_id ORDER BY min(n.mail_due_at) LIMIT 10
$$;
