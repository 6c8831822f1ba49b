-- Indexes are built on the first two functions. Changing what they return takes a migration that
-- rebuilds `message_words`, `attachment_words`, `contact_words` and `subject_words`.

-- Each word starts with its organization's id, so one's common word costs the others nothing.
CREATE OR REPLACE FUNCTION balcao_words(organization bigint, content text) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$ BEGIN
    RETURN array_to_tsvector(ARRAY(
        SELECT organization::text || ':' || left(word, 40) FROM unnest(regexp_split_to_array(
            lower(regexp_replace(normalize(content, NFKD), '[\u0300-\u036f]', '', 'g')),
            '[^[:alnum:]]+'
        )) word WHERE word <> ''
    ));
END $$;

-- A phone is found by its last 4 digits, and with or without its area and country codes.
CREATE OR REPLACE FUNCTION balcao_contact_words(organization bigint, name text, email text, phone text)
RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$
DECLARE digits text := regexp_replace(phone, '\D', '', 'g');
BEGIN
    RETURN public.balcao_words(organization, array_to_string(ARRAY[
        name, email, phone, digits,
        right(digits, 4), right(digits, 8), right(digits, 9), right(digits, 10), right(digits, 11)
    ], ' '));
END $$;

-- Every word must be there. One of three letters or more may be the start of a longer one.
CREATE OR REPLACE FUNCTION balcao_every_word(organization bigint, content text) RETURNS tsquery
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$ BEGIN
    RETURN (
        SELECT string_agg(
            quote_literal(word) || CASE WHEN word ~ ':...' THEN ':*' ELSE '' END, ' & '
        )::tsquery
        FROM unnest(tsvector_to_array(public.balcao_words(organization, content))) word
    );
END $$;

-- Dots split a CPF or a CNPJ into words, so one is looked for in each way that people write it:
-- bare, in its groups, with only its check digits apart, and a CNPJ with its branch apart too.
CREATE OR REPLACE FUNCTION balcao_query(organization bigint, content text) RETURNS tsquery
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    tax_id text := '\m(\d{2}[. ]?\d{3}[. ]?\d{3}[/. ]?\d{4}[-. ]?\d{2}|(?:\d{3}[. ]?){2}\d{3}[-/. ]?\d{2})\M';
    wanted tsquery := public.balcao_every_word(organization, regexp_replace(content, tax_id, ' ', 'g'));
    typed text;
    digits text;
    spellings tsquery;
BEGIN
    FOR typed IN SELECT hit[1] FROM regexp_matches(content, tax_id, 'g') hit LOOP
        digits := regexp_replace(typed, '\D', '', 'g');
        SELECT string_agg('(' || public.balcao_every_word(organization, spelling)::text || ')', ' | ')::tsquery
        INTO spellings FROM unnest(ARRAY[
            typed,
            digits,
            regexp_replace(digits, '(..)$', ' \1'),
            regexp_replace(digits, '^(...)(...)(...)(..)$', '\1 \2 \3 \4'),
            regexp_replace(digits, '^(..)(...)(...)(....)(..)$', '\1 \2 \3 \4 \5'),
            regexp_replace(digits, '^(.{8})(....)(..)$', '\1 \2 \3')
        ]) spelling;
        wanted := COALESCE(wanted && spellings, spellings);
    END LOOP;
    RETURN wanted;
END $$;

-- Under row-level security PostgreSQL will not use a GIN index, so this runs as the owner, inside
-- the caller's tenant. With less work_mem the bitmap turns lossy, and every row of its pages is
-- split into words again. Given `among`, only those conversations' rows are read, however common
-- the words: each call is planned for its own arguments.
CREATE OR REPLACE FUNCTION balcao_matching_among(wanted text, among bigint[])
RETURNS TABLE (id bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp
SET work_mem = '64MB' SET enable_seqscan = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    words tsquery := balcao_query(NULLIF(current_setting('balcao.organization_id', true), '')::bigint, wanted);
    people bigint[] := ARRAY(SELECT contact_id FROM inbox_conversation WHERE id = ANY(among));
BEGIN
    RETURN QUERY
    WITH contacts AS MATERIALIZED (
        SELECT id FROM inbox_contact
        WHERE balcao_contact_words(organization_id, name, email, phone) @@ (SELECT words)
        AND (among IS NULL OR id = ANY(people))
        UNION ALL
        SELECT id FROM inbox_contact
        -- As in the index `attribute_words`. The values alone, or "cpf" would find everyone who has one.
        WHERE attributes <> '{}'
        AND balcao_words(organization_id, jsonb_path_query_array(attributes, '$.*')::text) @@ (SELECT words)
        AND (among IS NULL OR id = ANY(people))
    )
    SELECT conversation_id FROM inbox_message
    WHERE kind = 'text' AND balcao_words(organization_id, text) @@ (SELECT words)
    AND (among IS NULL OR conversation_id = ANY(among))
    UNION
    SELECT m.conversation_id FROM inbox_attachment a JOIN inbox_message m ON m.id = a.message_id
    WHERE a.text IS NOT NULL AND balcao_words(a.organization_id, a.text) @@ (SELECT words)
    AND (among IS NULL OR m.conversation_id = ANY(among))
    UNION
    SELECT id FROM inbox_conversation
    WHERE subject <> '' AND balcao_words(organization_id, subject) @@ (SELECT words)
    AND (among IS NULL OR id = ANY(among))
    UNION
    SELECT c.id FROM contacts JOIN inbox_conversation c ON c.contact_id = contacts.id;
END $$;

CREATE OR REPLACE FUNCTION balcao_conversations_matching(wanted text)
RETURNS TABLE (id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
    SELECT id FROM balcao_matching_among(wanted, NULL)
$$;
