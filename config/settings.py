"""Settings of the installation, from the environment. Each organization has its own besides."""

import os
import re
import ssl
import sys
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
from django.conf import global_settings
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from config import logs, mail_server
from config.admin.menu import UNFOLD  # noqa: F401
from config.home import APP_ROLE, OWNER_ROLE, Home, cache_folder
from config.ops.backups.plan import Plan
from config.ops.public_url import PublicUrl

django_stubs_ext.monkeypatch()
env = environ.Env()

HOME = Home.from_environment()
PACKAGE_DIR = Path(__file__).parent
# A wheel carries templates, static files and translations inside this package.
ASSETS_DIR = PACKAGE_DIR / "assets" if (PACKAGE_DIR / "assets").is_dir() else PACKAGE_DIR.parent

DEBUG = False
SECRET_KEY = env.str("BALCAO_SECRET_KEY", "") or HOME.secret("secret_key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("BALCAO_ALLOWED_HOSTS", default=[])]
# Addresses or networks whose X-Forwarded-For is believed.
TRUSTED_PROXIES = env.list("BALCAO_TRUSTED_PROXIES", default=[])
ROOT_URLCONF = "config.urls"
METRICS_TOKEN = env.str("BALCAO_METRICS_TOKEN", "")

PUBLIC_URL = PublicUrl.parse(env.str("BALCAO_URL", ""))
if PUBLIC_URL:
    ALLOWED_HOSTS.append(PUBLIC_URL.hostname)
    CSRF_TRUSTED_ORIGINS = [str(PUBLIC_URL)]
if PUBLIC_URL and PUBLIC_URL.scheme == "https":
    # From any proxy, listed or not: whoever lies about it only exposes their own request.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.host
    # These are also asked from behind the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True

INSTALLED_APPS = [
    "config",
    "agents",
    "inbox",
    "retrieval",
    "tenants",
    "audit",
    "unfold.apps.BasicAppConfig",
    "tenants.apps.TenantAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_celery_beat",
    "django_htmx",
    "django_structlog",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "lucide",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django_structlog.middlewares.RequestMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "config.web.full_disk.refuse_intake",
    "django.middleware.common.CommonMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tenants.middleware.membership",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "lucide.templatetags.lucide"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]


def _database(url: str, engine: str, **options: Any) -> dict[str, Any]:
    try:
        parts = conninfo_to_dict(url)
    except ProgrammingError:  # its text would quote the password
        sys.exit(
            "balcao: DATABASE_URL or DATABASE_ADMIN_URL is malformed. Write it as "
            "postgresql://USER:PASSWORD@HOST/NAME, and percent-encode special characters."
        )
    return {
        "ENGINE": engine,
        "NAME": parts.pop("dbname", ""),
        **{key.upper(): parts.pop(key, "") for key in ("user", "password", "host", "port")},
        "DISABLE_SERVER_SIDE_CURSORS": True,
        "OPTIONS": {"connect_timeout": 5, **parts, **options},
    }


WEB_THREADS, INTAKE_THREADS = 16, 4
_external_url = env.str("DATABASE_URL", "")
_owner_url = env.str("DATABASE_ADMIN_URL", "") if _external_url else HOME.database_url(OWNER_ROLE)
DATABASES = {
    "default": _database(
        _external_url or HOME.database_url(APP_ROLE),
        "tenants.postgres",
        # The timeout is how soon an outage is noticed; see tenants/postgres/pool.py. A short
        # reconnect_timeout keeps the pool's back-off from outlasting one.
        pool={
            "min_size": 1,
            "max_size": WEB_THREADS + INTAKE_THREADS,
            "timeout": 0.2,
            "reconnect_timeout": 1,
            "max_idle": 5,  # each idle connection holds some megabytes of the server's memory
        },
        # A server that vanishes without a word must not hold threads for the system's hours.
        keepalives_idle=30,
        tcp_user_timeout=15_000,
    )
}
if _owner_url:
    DATABASES["owner"] = _database(_owner_url, "django.db.backends.postgresql")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "") or f"unix://{HOME.valkey_socket}"
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "inbox.live.layer.DrainingLayer",
        "CONFIG": {
            # redis-py's default timeout equals the layer's blocking pop, which kills idle sockets.
            "hosts": [
                {
                    "address": REDIS_URL,
                    "socket_timeout": 15,
                    "socket_connect_timeout": 2,
                    "max_connections": 1000,
                }
            ],
            # Shared by every socket of a process.
            "capacity": 5000,
        },
    }
}

REPLY_THREADS = env.int("BALCAO_REPLY_THREADS", 128)
CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://")
if REDIS_URL.strip().lower().startswith("rediss://"):
    # The other clients check by default, and Celery's does not. The URL's own ssl_* options win.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2}
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_RESULT_EXPIRES = None
CELERY_TASK_DEFAULT_QUEUE = "background"
CELERY_TASK_ROUTES = {
    "agents.tasks.*": {"queue": "replies"},
    "inbox.notifications.*": {"queue": "outbox"},
    "inbox.outbox.*": {"queue": "outbox"},
    "inbox.routing.*": {"queue": "outbox"},  # so that they never wait behind a document
}
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"

AUTH_USER_MODEL = "tenants.User"
# An address may have several logins, which tenants/accounts/logins.py tells apart.
SILENCED_SYSTEM_CHECKS = ["auth.E003"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 3600
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "inbox"
LOGOUT_REDIRECT_URL = "login"
# The database keeps events for 180 days whatever this says.
AUDIT_RETENTION_DAYS = env.int("BALCAO_AUDIT_RETENTION_DAYS", 730)

# The admin and the API reference are other packages' pages, which need inline scripts.
CONTENT_SECURITY_POLICY = {
    "EXCLUDE_URL_PREFIXES": ["/admin/", "/api/docs/"],
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "blob:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    },
}

LANGUAGE_CODE = "en"
LANGUAGES = [("pt-br", "Português (Brasil)"), ("en", "English")]
LOCALE_PATHS = [ASSETS_DIR / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Served straight from the packages, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME.path / "uploads"
STORAGES: dict[str, Any] = {
    **global_settings.STORAGES,
    "default": {"BACKEND": "tenants.lib.storage.Folder"},
}
if _bucket := env.str("BALCAO_S3_BUCKET", ""):
    STORAGES = {
        **global_settings.STORAGES,
        "default": {
            "BACKEND": "tenants.lib.s3.Bucket",
            "OPTIONS": {
                "bucket_name": _bucket,
                "location": env.str("BALCAO_S3_PREFIX", "").strip("/"),
                "endpoint_url": env.str("BALCAO_S3_ENDPOINT", "") or None,
                "region_name": env.str("BALCAO_S3_REGION", "") or None,
            },
        },
    }
BACKUP_PASSPHRASE = os.environ.get("BALCAO_BACKUP_PASSPHRASE", "")  # `env` would expand a first $
BACKUP_PLAN = Plan.from_environment()
BACKUP_S3 = {
    "endpoint_url": env.str("BALCAO_BACKUP_S3_ENDPOINT", "")
    or env.str("BALCAO_S3_ENDPOINT", "")
    or None,
    "region_name": env.str("BALCAO_BACKUP_S3_REGION", "")
    or env.str("BALCAO_S3_REGION", "")
    or None,
    "aws_access_key_id": env.str("BALCAO_BACKUP_S3_ACCESS_KEY_ID", "") or None,
    "aws_secret_access_key": env.str("BALCAO_BACKUP_S3_SECRET_ACCESS_KEY", "") or None,
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700


def _rate(text: str) -> str:
    """In the spelling of the `limits` package."""
    if typed := re.fullmatch(r"([1-9]\d*)/([a-z]+?)s?", text.replace(" ", "").lower()):
        for unit in ("second", "minute", "hour", "day"):
            if unit.startswith(typed[2]):
                return f"{typed[1]}/{unit}"
    sys.exit("balcao: BALCAO_API_RATE is malformed. Write it as 6000/min, or by s, hour or day.")


API_RATE = _rate(env.str("BALCAO_API_RATE", "") or "6000/min")
REST_FRAMEWORK = {
    "DATETIME_FORMAT": "%Y-%m-%dT%H:%M:%S.%fZ",
    "DEFAULT_AUTHENTICATION_CLASSES": ["tenants.api.authentication.KeyAuthentication"],
    "DEFAULT_PAGINATION_CLASS": "tenants.api.pagination.NewestFirst",
    "DEFAULT_PARSER_CLASSES": ["tenants.api.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "tenants.api.schema.Schema",
    "EXCEPTION_HANDLER": "tenants.api.errors.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Balcão API",
    "DESCRIPTION": "Post customer messages, work conversations and manage knowledge.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "PREPROCESSING_HOOKS": ["tenants.api.schema.without_slashed_twins"],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

MODELS_DIR = cache_folder() / "models"
PROGRAMS_DIR = cache_folder() / "programs"
EMBEDDING_MODEL = env.str(
    "BALCAO_EMBEDDING_MODEL", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)
RERANKER_MODEL = env.str("BALCAO_RERANKER_MODEL", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
SPEECH_MODEL = env.str("BALCAO_SPEECH_MODEL", "openai/whisper-base")
OPENAI_SPEECH_MODEL = env.str("BALCAO_OPENAI_SPEECH_MODEL", "gpt-4o-mini-transcribe")

USE_EMBEDDING_CHUNKS = env.bool("USE_EMBEDDING_CHUNKS", True)
RAG_HNSW_TUNING_ENABLED = env.bool("RAG_HNSW_TUNING_ENABLED", True)
RAG_EF_SEARCH = {
    "low": env.int("RAG_EF_SEARCH_LOW", 20),
    "medium": env.int("RAG_EF_SEARCH_MEDIUM", 40),
    "high": env.int("RAG_EF_SEARCH_HIGH", 80),
    "debug": env.int("RAG_EF_SEARCH_DEBUG", 120),
}


def _choice(variable: str, default: str, *others: str) -> str:
    value: str = env.str(variable, "").strip().lower() or default
    if value not in (default, *others):
        sys.exit(f"balcao: {variable} must be one of: {', '.join([default, *others])}.")
    return value


GEMINI_API_KEY = env.str("GEMINI_API_KEY", "")
GEMINI_BASE_URL = env.str("GOOGLE_GEMINI_BASE_URL", "")
GEMINI_API_VERSION = env.str("GEMINI_API_VERSION", "v1beta")
GEMINI_MODEL = env.str("BALCAO_GEMINI_MODEL", "gemini-3.8-flash")
GEMINI_THINKING = _choice("BALCAO_GEMINI_THINKING", "low", "minimal", "medium", "high", "default")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
OPENAI_API = _choice("BALCAO_OPENAI_API", "auto", "responses", "chat")
# {"gemini:NAME": [input, output]} in USD per million tokens, over the genai-prices package's.
MODEL_PRICES = env.json("BALCAO_MODEL_PRICES", default={})

WHATSAPP_API_BASE_URL = env.str("WHATSAPP_API_BASE_URL", "") or "https://graph.facebook.com"
WHATSAPP_API_VERSION = env.str("WHATSAPP_API_VERSION", "v26.0")
ALLOW_PRIVATE_URLS = env.bool("BALCAO_ALLOW_PRIVATE_URLS", False)

_mail = mail_server.read_server(env.str("EMAIL_URL", "").strip())
EMAIL_HOST, EMAIL_PORT = _mail["EMAIL_HOST"], _mail["EMAIL_PORT"]
EMAIL_HOST_USER = _mail.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _mail.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS, EMAIL_USE_SSL = "EMAIL_USE_TLS" in _mail, "EMAIL_USE_SSL" in _mail
EMAIL_TIMEOUT = 15
if EMAIL_HOST:
    DEFAULT_FROM_EMAIL = mail_server.read_sender(env.str("BALCAO_MAIL_FROM", "").strip())
# Where mailed links lead without BALCAO_URL. `balcao up` sets it, and the default is Compose's.
LOCAL_URL = env.str("BALCAO_LOCAL_URL", "") or "http://127.0.0.1:8000"

LOGGING = logs.configure(env.str("BALCAO_LOG_LEVEL", "INFO").upper())
DJANGO_STRUCTLOG_CELERY_ENABLED = True
DJANGO_STRUCTLOG_IP_LOGGING_ENABLED = False
DJANGO_STRUCTLOG_STATUS_START_LOG_LEVEL = logs.ROUTINE
DJANGO_STRUCTLOG_STATUS_4XX_LOG_LEVEL = logs.NOTABLE
DJANGO_STRUCTLOG_CELERY_DEFAULT_LOG_LEVEL = logs.ROUTINE
DJANGO_STRUCTLOG_CELERY_TASK_START_LOG_LEVEL = logs.ROUTINE
DJANGO_STRUCTLOG_CELERY_TASK_SUCCESS_LOG_LEVEL = logs.ROUTINE
