-- Attachments that await their text and that no living worker holds. The organization with the
-- fewest being read goes first, and then the oldest. Only the first of each conversation is
-- offered, so that one customer's many files keep nobody else waiting.
CREATE OR REPLACE FUNCTION balcao_attachments_to_read(moment timestamptz, speech boolean)
RETURNS TABLE (organization_id bigint, id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id, id FROM (
        SELECT *, count(*) FILTER (WHERE text_due_at > moment)
            OVER (PARTITION BY organization_id) AS being_read
        FROM (
            SELECT DISTINCT ON (m.conversation_id) a.organization_id, a.id, a.text_due_at
            FROM inbox_attachment a JOIN inbox_message m ON m.id = a.message_id
            WHERE a.text_due_at IS NOT NULL AND (a.content_type ~ '^(audio|video)/') = speech
            ORDER BY m.conversation_id, a.id
        ) firsts
    ) counted WHERE text_due_at <= moment ORDER BY being_read, text_due_at LIMIT 20
$$;
