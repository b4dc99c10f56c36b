"""Every setting. Those that operators change are in docs/reference/settings.md."""

from importlib.metadata import distribution
from pathlib import Path

import django_stubs_ext
import platformdirs

from station.cors import origin_patterns
from station.environment import (
    Env,
    discord_client,
    load_env_file,
    one_to,
    server_database,
    stored_secret,
)
from station.postgres.address import private_database
from station.sign_in import *  # noqa: F403
from station.theme import UNFOLD as UNFOLD

django_stubs_ext.monkeypatch()
load_env_file(Path(Env().str("STATION_ENV_FILE", default=".env")))
env = Env()

PACKAGE_DIR = Path(__file__).resolve().parent

STATION_COMMAND = env.str("STATION_COMMAND", default="station")
STATION_DATA_DIR = (
    Path(env.str("STATION_DATA_DIR", default=platformdirs.user_data_dir("station")))
    .expanduser()
    .resolve()
)
STATION_RETENTION_DAYS = env("STATION_RETENTION_DAYS", one_to(36_500), default=90)
STATION_WEB_PROCESSES = env("STATION_WEB_PROCESSES", one_to(64), default=2)
STATION_WORKER_PATIENCE_SECONDS = env("STATION_WORKER_PATIENCE_SECONDS", one_to(3000), default=45)
STATION_API_TOKEN = env.str("STATION_API_TOKEN", default="")
STATION_PUBLIC_API = env.bool("STATION_PUBLIC_API", default=False)

STATION_DISCORD_CLIENT_ID, STATION_DISCORD_CLIENT_SECRET = discord_client(env)
STATION_DISCORD_URL = env.str("STATION_DISCORD_URL", default="https://discord.com").rstrip("/")

UEX_API_URL = env.str("UEX_API_URL", default="https://api.uexcorp.uk/2.0")
UEX_API_TOKEN = env.str("UEX_API_TOKEN", default="")
UEX_CLIENT_VERSION = env.str("UEX_CLIENT_VERSION", default="")
UEX_REQUESTS_PER_MINUTE = env("UEX_REQUESTS_PER_MINUTE", one_to(1_000_000), default=120)

DEBUG = env.bool("STATION_DEBUG", default=False)
SECRET_FILE = STATION_DATA_DIR / "secret_key"
SECRET_KEY = env.str("STATION_SECRET_KEY", default="") or stored_secret(SECRET_FILE)
ALLOWED_HOSTS = env.list("STATION_ALLOWED_HOSTS", default=["127.0.0.1", "localhost", "[::1]"])

if env.bool("STATION_HTTPS", default=False):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

DATABASES = {
    "default": {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
    | (server_database(env) if "DATABASE_URL" in env else private_database(STATION_DATA_DIR))
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "station",
    "members",
    "mirror",
    "planner",
    "etl",
    "catalog",
    "toolkit",
    # These two leave loading the admin to station.urls, which keeps it out of commands' start-up.
    "unfold.apps.BasicAppConfig",
    "station.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_q",
    "axes",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "etl.views.monitors_answer_any_host",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "members.middleware.submit_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "members.middleware.return_to_form",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "toolkit.costly.TooBusyMiddleware",
    "station.downloads.note_caller",
]

if CORS_ALLOWED_ORIGIN_REGEXES := env("STATION_API_ORIGINS", origin_patterns, default=[]):
    MIDDLEWARE.insert(0, "corsheaders.middleware.CorsMiddleware")
    CORS_URLS_REGEX = r"/(api|2\.0)/"
    CORS_ALLOW_CREDENTIALS = False  # Another site's script must never act with a member's sign-in.
    CORS_ALLOW_HEADERS = ["authorization", "content-type", "if-none-match", "cache-control"]
    CORS_ALLOW_HEADERS += [
        "secret-key",
        "secret_key",
        "x-client-version",
    ]  # As UEX has them.
    CORS_EXPOSE_HEADERS = ["ETag", "Retry-After", "Content-Disposition"]

ROOT_URLCONF = "station.urls"
WSGI_APPLICATION = "station.wsgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 2**20

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # In a checkout, then in an installed wheel.
        "DIRS": [PACKAGE_DIR.parent / "templates", PACKAGE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "static/"
# The API's docs page needs django-ninja's files; as an app it would slow every start.
STATICFILES_DIRS = [Path(str(distribution("django-ninja").locate_file("ninja/static")))]
WHITENOISE_USE_FINDERS = True  # Serves the apps' own files, so there is no collectstatic.

TIME_ZONE = "UTC"
USE_I18N = False

Q_CLUSTER = {
    "name": "station",
    "label": "Worker",
    "orm": "default",
    "workers": 2,
    "poll": 1,
    "timeout": 50 * 60,
    "retry": 24 * 3600,  # Must exceed `timeout`. station.heartbeat has its own leases.
    "max_attempts": 1,
    "ack_failures": True,
    "scheduler": False,  # station.heartbeat runs it, at each beat.
    "catch_up": False,
    "recycle": 24,
    "save_limit_per": "func",  # Or each minute's alerts would push the syncs out of the log.
    "log_level": "WARNING",  # Or it would log each heartbeat.
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "station.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "INFO"},  # Drops Django's own, unescaped, handler.
        "django.server": {"handlers": [], "propagate": True},  # Likewise for `runserver`.
        "etl": {"level": "DEBUG" if DEBUG else "INFO"},
        "apprise": {"level": "CRITICAL"},  # Its messages can hold a channel's address.
    },
}
