"""How the settings page is laid out: each group's title, explanation and fields."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from tenants.models.settings import SETTING_NAMES


def _named(prefix: str) -> list[str]:
    return [name for name in SETTING_NAMES if name.startswith(prefix)]


def _group(title: Any, description: Any, fields: list[str]) -> tuple[Any, dict[str, Any]]:
    return title, {"description": description, "fields": fields}


def groups(
    chat_help: str, preview: str = "", may_change: bool = True
) -> list[tuple[Any, dict[str, Any]]]:
    return [
        _group(
            _("Organization"),
            _("Each person can choose another language and time zone in their profile."),
            ["name", "language", "time_zone", "require_second_factor"],
        ),
        _group(
            _("AI"),
            _("The AI that answers first. When it cannot help, it calls your team."),
            [
                "agent_mode",
                "agent_model",
                "agent_instructions",
                "agent_offer_choices",
                "agent_answers_while_waiting",
                "agent_classifications",
            ],
        ),
        _group(
            _("Voice notes and pictures"),
            _("What customers say or show in a file appears under it, and the inbox searches it."),
            ["agent_transcriber", "agent_sees_files"],
        ),
        _group(_("Customer chat"), chat_help, ["chat_enabled", "chat_origins"]),
        _group(
            _("The chat’s look and words"),
            preview,
            [
                "chat_color",
                *(["logo", "remove_logo"] if may_change else []),
                "chat_position",
                "chat_greeting",
                "agent_name",
                "chat_person_button",
                "handoff_notice",
                "chat_privacy_url",
            ],
        ),
        _group(
            _("Help centre"),
            _("It has the chat’s colour and logo. Choose its articles under Documents."),
            ["help_center_enabled"],
        ),
        _group(
            _("Teams and ratings"),
            _("Who gets a conversation that needs a person, and what is asked when it ends."),
            ["default_team_id", "routing_needs_presence", "ratings_on_channels"],
        ),
        _group(
            _("Opening hours"),
            _("When your team is there, in the organization’s time zone. The AI never closes."),
            [
                "opening_days",
                "opening_time",
                "closing_time",
                "break_start",
                "break_end",
                "weekday_hours",
                "holidays",
            ],
        ),
        _group(
            _("Waiting for silence"),
            _("When the AI answers, and when a conversation ends."),
            [*_named("inbox_debounce"), "inbox_auto_resolve_hours", "inbox_return_minutes"],
        ),
        _group(
            _("Retention"),
            _("Old conversations are first archived, which can be undone, and later deleted."),
            [*_named("inbox_retention"), "mask_card_numbers"],
        ),
        _group(
            _("Limits of the AI"),
            _("They bound waiting and cost. Past any of them, the customer goes to a person."),
            [
                "agent_timeout_ms",
                "agent_max_steps",
                "agent_max_replies_per_hour",
                "agent_daily_token_budget",
            ],
        ),
        _group(
            _("Search"),
            _("How passages are found. The defaults suit most; “Try a search” shows their effect."),
            [*_named("rag_"), "embedding_model"],
        ),
    ]
