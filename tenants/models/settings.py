"""What an organization's admin may tune. Field names are the API's setting names."""

from typing import Any

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import (
    MaxLengthValidator,
    MaxValueValidator,
    MinValueValidator,
    URLValidator,
)
from django.db import models
from django.utils.translation import gettext_lazy as _

from tenants.lib.cards import mask_cards
from tenants.lib.zones import name_of_zone
from tenants.models.choices import classifications_field
from tenants.models.model_profile import LOCAL_MODEL, ModelProfile, profile_of
from tenants.models.setting_values import (
    Weekday,
    monday_to_friday,
    validate_agent_model,
    validate_colour,
    validate_origin,
    validate_time_zone,
    validate_weekday_hours,
)


class AgentMode(models.TextChoices):
    AUTO = "auto", _("Answers customers")
    DRAFT = "draft", _("Drafts replies for an operator to approve")
    OFF = "off", _("Off: people answer everything")


class ChatPosition(models.TextChoices):
    RIGHT = "right", _("Bottom right")
    LEFT = "left", _("Bottom left")


class Transcriber(models.TextChoices):
    LOCAL = "local", _("Transcribed on this server")
    PROVIDER = "provider", _("Transcribed by the model’s provider")
    OFF = "off", _("Not transcribed")


class RagBackend(models.TextChoices):
    PGVECTOR = "pgvector", _("This installation's database")
    GOOGLE_FILE_SEARCH = "google_file_search", _("Google File Search")


def _whole_number(
    label: Any, default: int | None, lowest: int, highest: int, help_text: Any
) -> "models.IntegerField[Any, Any]":
    return models.IntegerField(
        label,
        default=default,
        null=default is None,
        blank=default is None,
        validators=[MinValueValidator(lowest), MaxValueValidator(highest)],
        help_text=help_text,
    )


def _own_words(label: Any, max_length: int, help_text: Any, **options: Any) -> Any:
    """Empty, it leaves Balcão's own."""
    return models.CharField(
        label,
        max_length=max_length,
        blank=True,
        db_default="",
        default="",
        help_text=help_text,
        **options,
    )


class Settings(models.Model):
    language = models.CharField(
        _("language"),
        max_length=5,
        choices=settings.LANGUAGES,
        default="pt-br",
        help_text=_("For your team, and for customers whose language is unclear."),
    )
    time_zone = models.CharField(
        _("time zone"), max_length=64, default="UTC", validators=[validate_time_zone]
    )
    opening_days = ArrayField(
        models.CharField(max_length=3, choices=Weekday),
        verbose_name=_("working days"),
        default=monday_to_friday,
    )
    opening_time = models.TimeField(
        _("opens at"),
        null=True,
        blank=True,
        help_text=_("With both times set, a handoff out of hours says when people return."),
    )
    closing_time = models.TimeField(_("closes at"), null=True, blank=True)
    break_start = models.TimeField(_("lunch break starts at"), null=True, blank=True)
    break_end = models.TimeField(_("lunch break ends at"), null=True, blank=True)
    # {"sat": [["09:00", "13:00"]]}. Only `tenants.opening_hours` reads the hours.
    weekday_hours = models.JSONField(
        _("days with other hours"),
        default=dict,
        db_default={},
        blank=True,
        validators=[validate_weekday_hours],
        help_text=_("A day that is given here has these hours, in place of the usual ones."),
    )
    holidays = ArrayField(
        models.DateField(),
        verbose_name=_("holidays"),
        size=366,
        default=list,
        blank=True,
        help_text=_("Dates as 2027-12-25, separated by commas."),
    )

    require_second_factor = models.BooleanField(
        _("require a second factor"),
        default=False,
        db_default=False,
        help_text=_("Every member must also give a code from an authenticator app to log in."),
    )
    default_team_id = models.BigIntegerField(
        _("default team"),
        null=True,
        blank=True,
        help_text=_("It gets the conversations that need a person, unless a rule says otherwise."),
    )
    routing_needs_presence = models.BooleanField(
        _("assign only to people with the inbox open"),
        default=True,
        db_default=True,
        help_text=_("Someone with no inbox open counts as away."),
    )
    ratings_on_channels = models.BooleanField(
        _("ask for a rating on WhatsApp and e-mail"),
        default=False,
        db_default=False,
        help_text=_("When a conversation is resolved. The customer chat always asks."),
    )

    inbox_debounce_ms = _whole_number(
        _("silence before answering"),
        5000,
        0,
        3_600_000,
        _("Customers write in fragments. The AI answers them all after this much silence."),
    )
    inbox_debounce_urgent_ms = _whole_number(
        _("silence when urgent"),
        2000,
        0,
        3_600_000,
        _("An urgent conversation waits the shorter of the two."),
    )
    inbox_debounce_max_ms = _whole_number(
        _("longest wait"),
        60_000,
        0,
        3_600_000,
        _("Someone who never stops typing is answered by then."),
    )
    inbox_auto_resolve_hours = _whole_number(
        _("resolve after silence (hours)"),
        24,
        0,
        8760,
        _("Only conversations that the AI owns and has answered. 0 means never."),
    )
    # Here and below, an organization older than the setting got `db_default`: what it had before.
    inbox_return_minutes = models.IntegerField(
        _("return to the same person for (minutes)"),
        default=60,
        db_default=0,
        validators=[MinValueValidator(0), MaxValueValidator(1440)],
        help_text=_(
            "After a person has replied and resolved. A bare “thanks” then reopens nothing. "
            "With 0, any message goes to the AI."
        ),
    )
    mask_card_numbers = models.BooleanField(
        _("hide card numbers"),
        default=True,
        db_default=False,
        help_text=_("Only the last four digits of a card in a message are stored."),
    )
    inbox_retention_days = _whole_number(
        _("keep conversations for (days)"),
        365,
        1,
        36_500,
        _("A conversation with no message for this long is archived."),
    )
    inbox_retention_grace_days = _whole_number(
        _("keep archived conversations for (days)"),
        30,
        0,
        36_500,
        _("After this they are deleted for good."),
    )

    chat_enabled = models.BooleanField(
        _("customer chat"),
        default=False,
        help_text=_("Lets anyone who has its address write to you, with no login."),
    )
    chat_origins = ArrayField(
        models.CharField(max_length=255, validators=[validate_origin]),
        verbose_name=_("websites that may embed it"),
        size=50,
        default=list,
        blank=True,
        help_text=_("Addresses such as https://shop.example.com, separated by commas."),
    )
    help_center_enabled = models.BooleanField(
        _("help centre"),
        default=False,
        db_default=False,
        help_text=_("Public pages with the documents that you choose. Answers link to them."),
    )
    chat_color = _own_words(
        _("colour"),
        7,
        _("As in #0f766a. Text and links are shaded to stay readable on it."),
        validators=[validate_colour],
    )
    chat_position = models.CharField(
        _("button’s corner"),
        max_length=5,
        choices=ChatPosition,
        default="right",
        db_default="right",
    )
    chat_greeting = _own_words(_("greeting"), 500, _("Shown before the visitor’s first message."))
    chat_privacy_url = _own_words(
        _("privacy policy’s address"),
        500,
        _("The chat links to it."),
        validators=[URLValidator(["http", "https"])],
    )
    chat_person_button = models.BooleanField(
        _("“Talk to a person” button"), default=True, db_default=True
    )
    agent_name = _own_words(_("the AI’s name"), 40, _("Customers are still told that it is an AI."))
    handoff_notice = _own_words(
        _("notice when a person is called"),
        500,
        _("Sent on every channel, as you write it. Out of hours, when you are back is added."),
    )

    agent_mode = models.CharField(
        _("mode"), max_length=5, choices=AgentMode, default=AgentMode.AUTO.value
    )
    agent_model = models.CharField(
        _("model"),
        max_length=200,
        default=LOCAL_MODEL,
        validators=[validate_agent_model],
        help_text=_(
            "local quotes your documents and needs no key. gemini:NAME and openai:NAME write "
            "their own answers, and send the conversation to that provider."
        ),
    )
    agent_instructions = models.TextField(
        _("instructions"),
        blank=True,
        validators=[MaxLengthValidator(8000)],
        help_text=_("Tone and house rules for a generative model. The local model ignores them."),
    )
    agent_offer_choices = models.BooleanField(
        _("offer choices when unsure"),
        default=True,
        db_default=True,
        help_text=_("The local model lists up to three subjects. Without this, it calls a person."),
    )
    agent_answers_while_waiting = models.BooleanField(
        _("answer while a customer waits for a person"),
        default=False,
        db_default=False,
        help_text=_("Until a person takes over, it still answers what the documents cover."),
    )
    agent_transcriber = models.CharField(
        _("voice notes"),
        max_length=8,
        choices=Transcriber,
        default=Transcriber.LOCAL.value,
        db_default=Transcriber.LOCAL.value,
        help_text=_("A recording leaves this server only if you choose the provider."),
    )
    agent_sees_files = models.BooleanField(
        _("send customers’ pictures and PDFs to the model"),
        default=False,
        db_default=False,
        help_text=_(
            "A generative model then answers from them too. Without this, its provider gets "
            "only their names."
        ),
    )
    agent_timeout_ms = _whole_number(
        _("time limit per attempt"),
        30_000,
        100,
        300_000,
        _("A failed attempt is repeated once, and then a person is called."),
    )
    agent_max_steps = _whole_number(
        _("steps per attempt"), 5, 1, 10, _("Each request to the model is a step.")
    )
    agent_max_replies_per_hour = _whole_number(
        _("replies per conversation per hour"),
        30,
        1,
        1000,
        _("Past this a person is called, which stops two bots talking for ever."),
    )
    agent_daily_token_budget = _whole_number(
        _("tokens per day"),
        None,
        1,
        2_000_000_000,
        _("Past this, customers go to people until midnight. Empty means no limit."),
    )
    agent_classifications = classifications_field(
        _("documents the AI may quote"),
        help_text=_("Customers can read whatever the AI can."),
    )

    rag_backend = models.CharField(
        _("search in"), max_length=20, choices=RagBackend, default=RagBackend.PGVECTOR.value
    )
    rag_top_k = _whole_number(
        _("results per search"), 10, 1, 50, _("For searches through the API that do not say.")
    )
    rag_min_score = models.FloatField(
        _("lowest relevance"),
        default=0.7,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text=_("From 0 to 1. Higher gives fewer wrong answers and more handoffs."),
    )
    rag_rerank = models.BooleanField(
        _("rerank results"),
        default=True,
        help_text=_("A second model rereads close calls: slower, and more often right."),
    )
    rag_max_tokens = _whole_number(
        _("tokens of context"), 4000, 50, 4000, _("The most retrieved text that a model is given.")
    )
    rag_max_chunks = _whole_number(
        _("passages of context"), 10, 1, 10, _("The most passages that a model is given.")
    )
    rag_ef_search = _whole_number(
        _("vector search effort (ef_search)"),
        None,
        1,
        1000,
        _("Leave it empty to let each request's priority decide."),
    )

    class Meta:
        abstract = True

    @property
    def model_profile(self) -> ModelProfile:
        return profile_of(self.agent_model)

    @property
    def time_zone_name(self) -> str:
        return name_of_zone(self.time_zone)

    @property
    def agent_label(self) -> str:
        """As customers see it, in the active language."""
        return " · ".join(filter(None, [self.agent_name, str(_("AI assistant"))]))

    def without_cards(self, text: str) -> str:
        return mask_cards(text) if self.mask_card_numbers else text

    @property
    def shares_files(self) -> bool:
        """Whether the model gets customers' pictures and PDFs: their text, if it cannot see."""
        return self.agent_sees_files and self.model_profile.writes_text


SETTING_NAMES = [field.name for field in Settings._meta.fields]
