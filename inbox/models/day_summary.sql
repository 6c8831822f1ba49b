-- Called for rows over a day old, by the triggers of the migration `0027_day_summaries`.
CREATE OR REPLACE FUNCTION balcao_note_late_inbox_conversation() RETURNS trigger
LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO public.inbox_latechange (organization_id, moment)
    SELECT OLD.organization_id, OLD.created_at WHERE TG_OP <> 'INSERT'
    UNION SELECT NEW.organization_id, NEW.created_at WHERE TG_OP <> 'DELETE';
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION balcao_note_late_agents_run() RETURNS trigger
LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO public.inbox_latechange (organization_id, moment)
    SELECT OLD.organization_id, OLD.started_at WHERE TG_OP <> 'INSERT'
    UNION SELECT NEW.organization_id, NEW.started_at WHERE TG_OP <> 'DELETE';
    RETURN NULL;
END $$;
