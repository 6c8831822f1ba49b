-- Organizations with a question to collect or to group, or a gap to check.
CREATE OR REPLACE FUNCTION balcao_due_learning(moment timestamptz)
RETURNS TABLE (organization_id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT organization_id FROM agents_run WHERE awaits_collection
    UNION SELECT organization_id FROM agents_question WHERE work_due_at <= moment
    UNION SELECT gap.organization_id FROM agents_gap gap
    LEFT JOIN retrieval_document article ON article.id = gap.article_id
    WHERE gap.state = 'checking'
       OR gap.state = 'failing' AND gap.checked_at < article.updated_at
$$;
