import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tenants.models.choices
import tenants.models.settings


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Organization",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("pt-br", "Português (Brasil)"), ("en", "English")],
                        default="pt-br",
                        help_text="For your team, and for customers whose language is unclear.",
                        max_length=5,
                        verbose_name="language",
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        max_length=64,
                        validators=[tenants.models.settings.validate_time_zone],
                        verbose_name="time zone",
                    ),
                ),
                (
                    "opening_days",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("mon", "Monday"),
                                ("tue", "Tuesday"),
                                ("wed", "Wednesday"),
                                ("thu", "Thursday"),
                                ("fri", "Friday"),
                                ("sat", "Saturday"),
                                ("sun", "Sunday"),
                            ],
                            max_length=3,
                        ),
                        default=tenants.models.settings.monday_to_friday,
                        size=None,
                        verbose_name="working days",
                    ),
                ),
                (
                    "opening_time",
                    models.TimeField(
                        blank=True,
                        help_text="With both times set, a handoff out of hours says when people return.",
                        null=True,
                        verbose_name="opens at",
                    ),
                ),
                ("closing_time", models.TimeField(blank=True, null=True, verbose_name="closes at")),
                (
                    "holidays",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.DateField(),
                        blank=True,
                        default=list,
                        help_text="Dates as 2027-12-25, separated by commas.",
                        size=366,
                        verbose_name="holidays",
                    ),
                ),
                (
                    "inbox_debounce_ms",
                    models.IntegerField(
                        default=5000,
                        help_text="Customers write in fragments. The agent answers them all after this much silence.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(3600000),
                        ],
                        verbose_name="silence before answering (ms)",
                    ),
                ),
                (
                    "inbox_debounce_urgent_ms",
                    models.IntegerField(
                        default=2000,
                        help_text="An urgent conversation waits the shorter of the two.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(3600000),
                        ],
                        verbose_name="silence when urgent (ms)",
                    ),
                ),
                (
                    "inbox_debounce_max_ms",
                    models.IntegerField(
                        default=60000,
                        help_text="Someone who never stops typing is answered by then.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(3600000),
                        ],
                        verbose_name="longest wait (ms)",
                    ),
                ),
                (
                    "inbox_retention_days",
                    models.IntegerField(
                        default=365,
                        help_text="A conversation with no message for this long is archived.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="keep conversations for (days)",
                    ),
                ),
                (
                    "inbox_retention_grace_days",
                    models.IntegerField(
                        default=30,
                        help_text="After this they are deleted for good.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="keep archived conversations for (days)",
                    ),
                ),
                (
                    "agent_mode",
                    models.CharField(
                        choices=[
                            ("auto", "Answers customers"),
                            ("draft", "Drafts replies for an operator to approve"),
                            ("off", "Off: people answer everything"),
                        ],
                        default="auto",
                        max_length=5,
                        verbose_name="mode",
                    ),
                ),
                (
                    "agent_model",
                    models.CharField(
                        default="local",
                        help_text="local quotes your documents and needs no key. gemini:NAME and openai:NAME write their own answers, and send the conversation to that provider.",
                        max_length=200,
                        validators=[tenants.models.settings.validate_agent_model],
                        verbose_name="model",
                    ),
                ),
                (
                    "agent_instructions",
                    models.TextField(
                        blank=True,
                        help_text="Tone and house rules for a generative model. The local model ignores them.",
                        validators=[django.core.validators.MaxLengthValidator(8000)],
                        verbose_name="instructions",
                    ),
                ),
                (
                    "agent_timeout_ms",
                    models.IntegerField(
                        default=30000,
                        help_text="A failed attempt is repeated once, and then a person is called.",
                        validators=[
                            django.core.validators.MinValueValidator(100),
                            django.core.validators.MaxValueValidator(300000),
                        ],
                        verbose_name="time limit per attempt (ms)",
                    ),
                ),
                (
                    "agent_max_steps",
                    models.IntegerField(
                        default=5,
                        help_text="Each request to the model is a step.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="steps per attempt",
                    ),
                ),
                (
                    "agent_max_replies_per_hour",
                    models.IntegerField(
                        default=30,
                        help_text="Past this a person is called, which stops two bots talking for ever.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="replies per conversation per hour",
                    ),
                ),
                (
                    "agent_daily_token_budget",
                    models.IntegerField(
                        blank=True,
                        default=None,
                        help_text="Past this, customers go to people until midnight. Empty means no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2000000000),
                        ],
                        verbose_name="tokens per day",
                    ),
                ),
                (
                    "agent_classifications",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("public", "Public"),
                                ("internal", "Internal"),
                                ("confidential", "Confidential"),
                                ("restricted", "Restricted"),
                            ],
                            max_length=12,
                        ),
                        blank=True,
                        default=tenants.models.choices.public_only,
                        help_text="Customers can read whatever the agent can.",
                        size=None,
                        verbose_name="documents the agent may quote",
                    ),
                ),
                (
                    "rag_backend",
                    models.CharField(
                        choices=[
                            ("pgvector", "This installation's database"),
                            ("google_file_search", "Google File Search"),
                        ],
                        default="pgvector",
                        max_length=20,
                        verbose_name="search in",
                    ),
                ),
                (
                    "rag_top_k",
                    models.IntegerField(
                        default=10,
                        help_text="For searches through the API that do not say.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="results per search",
                    ),
                ),
                (
                    "rag_min_score",
                    models.FloatField(
                        default=0.7,
                        help_text="From 0 to 1. Higher gives fewer wrong answers and more handoffs.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="lowest relevance",
                    ),
                ),
                (
                    "rag_rerank",
                    models.BooleanField(
                        default=True,
                        help_text="A second model rereads close calls: slower, and more often right.",
                        verbose_name="rerank results",
                    ),
                ),
                (
                    "rag_max_tokens",
                    models.IntegerField(
                        default=4000,
                        help_text="The most retrieved text that a model is given.",
                        validators=[
                            django.core.validators.MinValueValidator(50),
                            django.core.validators.MaxValueValidator(4000),
                        ],
                        verbose_name="tokens of context",
                    ),
                ),
                (
                    "rag_max_chunks",
                    models.IntegerField(
                        default=10,
                        help_text="The most passages that a model is given.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="passages of context",
                    ),
                ),
                (
                    "rag_ef_search",
                    models.IntegerField(
                        blank=True,
                        default=None,
                        help_text="Leave it empty to let each request's priority decide.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="vector search effort (ef_search)",
                    ),
                ),
                (
                    "slug",
                    models.CharField(
                        max_length=50,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9][a-z0-9_-]*\\Z",
                                "Use lower-case letters, digits, hyphens and underscores.",
                            )
                        ],
                        verbose_name="short name",
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "embedding_model",
                    models.CharField(max_length=200, verbose_name="embedding model"),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name": "settings",
                "verbose_name_plural": "settings",
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True, verbose_name="e-mail")),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=[("pt-br", "Português (Brasil)"), ("en", "English")],
                        max_length=5,
                        verbose_name="language",
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "is_superuser",
                    models.BooleanField(default=False, verbose_name="runs the installation"),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("email", django.db.models.functions.text.Lower("email"))
                        ),
                        name="lower_email",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("client", "Client"),
                            ("operator", "Operator"),
                            ("admin", "Admin"),
                        ],
                        max_length=8,
                        verbose_name="role",
                    ),
                ),
                (
                    "classifications",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("public", "Public"),
                                ("internal", "Internal"),
                                ("confidential", "Confidential"),
                                ("restricted", "Restricted"),
                            ],
                            max_length=12,
                        ),
                        blank=True,
                        default=tenants.models.choices.public_only,
                        size=None,
                        verbose_name="classifications",
                    ),
                ),
                (
                    "site_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), blank=True, null=True, size=None
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("prefix", models.CharField(max_length=12)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="tenants.organization",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("client", "Client"),
                            ("operator", "Operator"),
                            ("admin", "Admin"),
                        ],
                        max_length=8,
                        verbose_name="role",
                    ),
                ),
                (
                    "classifications",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("public", "Public"),
                                ("internal", "Internal"),
                                ("confidential", "Confidential"),
                                ("restricted", "Restricted"),
                            ],
                            max_length=12,
                        ),
                        blank=True,
                        default=tenants.models.choices.public_only,
                        size=None,
                        verbose_name="classifications",
                    ),
                ),
                (
                    "site_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), blank=True, null=True, size=None
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="tenants.organization",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("organization"), models.F("user"), name="one_member_per_user"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("role", "client"), _negated=True),
                        name="members_are_staff",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.CharField(
                        max_length=50,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9][a-z0-9_-]*\\Z",
                                "Use lower-case letters, digits, hyphens and underscores.",
                            )
                        ],
                        verbose_name="short name",
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="tenants.organization",
                    ),
                ),
            ],
            options={
                "verbose_name": "site",
                "verbose_name_plural": "sites",
                "constraints": [
                    models.UniqueConstraint(
                        models.F("organization"), models.F("slug"), name="one_site_per_slug"
                    )
                ],
            },
        ),
    ]
