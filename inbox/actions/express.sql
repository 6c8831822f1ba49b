-- Intake's usual case, under the caller's row-level security. It returns no row, and has written
-- nothing, wherever intake.py would do more than this. See express.py.
CREATE OR REPLACE FUNCTION balcao_receive_usual_message(given jsonb) RETURNS SETOF jsonb
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
    org tenants_organization;
    person inbox_contact;
    talk inbox_conversation;
    message inbox_message;
    site bigint;
    moment timestamptz;
    woken bigint[];
    sender jsonb := given->'sender';
    priorities text[] := '{low,normal,high,urgent}';
BEGIN
    IF given->'key_versions' <> 'null' AND NOT EXISTS (
        SELECT FROM tenants_apikey k JOIN tenants_organization o ON o.id = k.organization_id
        WHERE k.id = (given->>'key_id')::bigint
          AND given->'key_versions' = to_jsonb(ARRAY[o.xmin::text::bigint, k.xmin::text::bigint])
    ) THEN RETURN; END IF;
    SELECT * INTO org FROM tenants_organization WHERE id = (given->>'organization_id')::bigint;
    SELECT id INTO site FROM tenants_site
    WHERE organization_id = org.id AND slug = coalesce(given->>'site', slug)
      AND (given->'site_ids' = 'null' OR given->'site_ids' @> to_jsonb(id));
    IF site IS NULL OR EXISTS (
        SELECT FROM inbox_message WHERE organization_id = org.id AND author = 'customer'
        AND external_id = given->>'external_id' AND external_id <> ''
    ) THEN RETURN; END IF;

    SELECT * INTO person FROM inbox_contact WHERE id = (
        SELECT contact_id FROM inbox_identity WHERE organization_id = org.id
        AND external_id = given->>'sender_id' AND channel = 'api'
    ) FOR NO KEY UPDATE;
    IF FOUND THEN
        SELECT * INTO talk FROM inbox_conversation WHERE id = (
            -- By the contact alone: an index that starts with the organization would be a long walk.
            WITH theirs AS MATERIALIZED (SELECT * FROM inbox_conversation WHERE contact_id = person.id)
            SELECT id FROM theirs WHERE site_id = site AND channel = 'api' AND archived_at IS NULL
            ORDER BY resolved_at DESC LIMIT 1
        ) FOR NO KEY UPDATE;
    ELSIF sender ? 'phone' AND EXISTS (
        SELECT FROM inbox_contact WHERE organization_id = org.id
        AND phone_ending = given->>'phone_ending'
    ) THEN RETURN;  -- perhaps someone known by another channel
    END IF;

    -- The caller's clock, which replies are due by, plus the wait for those locks.
    moment := (given->>'now')::timestamptz + (clock_timestamp() - statement_timestamp());
    IF moment - talk.resolved_at > (given->>'reopening_window')::interval THEN talk := NULL; END IF;
    IF person.is_blocked_everywhere OR site = ANY(person.blocked_site_ids)
        OR talk.status <> 'open' OR talk.has_draft OR talk.archived_at IS NOT NULL
        OR (org.agent_mode = 'off' AND talk.owner IS DISTINCT FROM 'human')
    THEN RETURN; END IF;

    IF person.id IS NULL THEN
        INSERT INTO inbox_contact (
            organization_id, name, phone, email, is_blocked_everywhere, blocked_site_ids, created_at
        ) VALUES (
            org.id, coalesce(sender->>'name', ''), coalesce(sender->>'phone', ''),
            coalesce(sender->>'email', ''), false, '{}', moment
        ) RETURNING * INTO person;
        INSERT INTO inbox_identity (organization_id, contact_id, channel, external_id)
        VALUES (org.id, person.id, 'api', given->>'sender_id');
    ELSIF NOT to_jsonb(person) @> sender THEN
        person := jsonb_populate_record(person, sender);
        UPDATE inbox_contact SET name = person.name, phone = person.phone, email = person.email
        WHERE id = person.id;
    END IF;

    message.id := nextval('inbox_message_id_seq');
    message.sent_at := least((given->>'sent_at')::timestamptz, moment);
    talk.owner := coalesce(talk.owner, 'ai');
    IF talk.owner = 'ai' OR array_position(priorities, given->>'priority')
                          > array_position(priorities, talk.priority::text) THEN
        talk.priority := coalesce(given->>'priority', talk.priority, 'normal');
    END IF;
    IF talk.id IS NULL OR message.sent_at >= talk.last_message_at THEN
        talk.last_message_at := message.sent_at;
        talk.preview := given->>'preview';
    END IF;
    talk.waiting_since := coalesce(talk.waiting_since, moment);
    talk.reply_due_at := CASE WHEN talk.owner = 'ai' THEN least(
        moment + interval '1 ms' * least(
            org.inbox_debounce_ms,
            CASE WHEN talk.priority = 'urgent' THEN org.inbox_debounce_urgent_ms END
        ),
        talk.waiting_since + interval '1 ms' * org.inbox_debounce_max_ms
    ) END;

    IF talk.id IS NULL THEN
        INSERT INTO inbox_conversation (
            organization_id, site_id, contact_id, channel, status, owner, priority, preview,
            asked_through, waiting_since, last_asked_at, reply_due_at, last_message_at, created_at,
            updated_at, answered_through, failures, has_draft, legal_hold, team_took_part,
            handoff_reason, handoff_summary, first_responder, rating_comment
        ) VALUES (
            org.id, site, person.id, 'api', 'open', 'ai', talk.priority, talk.preview,
            message.id, moment, moment, talk.reply_due_at, talk.last_message_at, moment,
            moment, 0, 0, false, false, false, '', '', '', ''
        ) RETURNING id INTO talk.id;
    ELSE
        UPDATE inbox_conversation SET
            priority = talk.priority, preview = talk.preview, asked_through = message.id,
            waiting_since = talk.waiting_since, last_asked_at = moment, updated_at = moment,
            reply_due_at = talk.reply_due_at, last_message_at = talk.last_message_at
        WHERE id = talk.id;
    END IF;
    INSERT INTO inbox_message (
        id, organization_id, conversation_id, author, kind, text, external_id, sent_at, created_at,
        private, is_history, activity, delivery
    ) VALUES (
        message.id, org.id, talk.id, 'customer', 'text', given->>'text', given->>'external_id',
        message.sent_at, moment, false, false, '', ''
    );
    INSERT INTO audit_event (
        organization_id, action, actor_kind, actor_id, target_type, target_id, data, request_id,
        created_at
    ) VALUES (
        org.id, 'message.received', 'key', (given->>'key_id')::bigint, 'inbox.message', message.id,
        jsonb_build_object('conversation_id', talk.id), given->>'request_id', moment
    );
    WITH queued AS (
        INSERT INTO inbox_dispatch (
            organization_id, conversation_id, message_id, webhook_id, event, reference, status,
            queued_at, created_at, payload, external_id, early_receipts, is_claimed, attempts,
            problem, due_at
        ) SELECT
            org.id, talk.id, message.id, hook.id, 'message.created', gen_random_uuid(), 'pending',
            moment, moment, '{}', '', '[]', false, 0, '',
            CASE WHEN NOT EXISTS (
                WITH line AS MATERIALIZED (SELECT * FROM inbox_dispatch WHERE conversation_id = talk.id)
                SELECT FROM line WHERE webhook_id = hook.id AND status = 'pending'
            ) THEN moment END
        FROM inbox_webhook hook WHERE organization_id = org.id AND is_active
            AND 'message.created' = ANY(events) AND (site_ids IS NULL OR site = ANY(site_ids))
        RETURNING webhook_id, due_at
    ) SELECT array_agg(webhook_id) INTO woken FROM queued WHERE due_at IS NOT NULL;

    RETURN NEXT jsonb_build_object(
        'id', message.id, 'sent_at', message.sent_at, 'created_at', moment,
        'conversation_id', talk.id, 'site_id', site, 'reply_due_at', talk.reply_due_at,
        'webhook_ids', coalesce(woken, '{}')
    );
END $$;
