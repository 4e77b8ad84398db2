"""Django settings. docs/configuration.md lists what the environment can change."""

from email.utils import formataddr
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.utils.translation import to_language

from config.address import site_address
from config.content_security import page_policy
from config.database.server import EmbeddedServer
from config.geolibraries import bundled_library, drop_foreign_proj_data
from config.home import SIMULATED_MARKER, open_home, secret_key
from config.logs import name_the_route
from config.mail import mailer
from config.storage import file_storage

env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent
HOME = open_home()

SITE_NAME = env.str("FIELDFARE_SITE_NAME", "Fieldfare")
SITE_LOGO = env.str("FIELDFARE_SITE_LOGO", "") and str(
    Path(env.str("FIELDFARE_SITE_LOGO")).resolve()
)
SITE_URL = site_address(env.str("FIELDFARE_URL", "http://127.0.0.1:8000"))
SIMULATED = (HOME / SIMULATED_MARKER).exists()
# The simulated island lies in open ocean, where a real basemap shows nothing.
BASEMAP_URL = env.str(
    "FIELDFARE_BASEMAP", "" if SIMULATED else "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
)
BASEMAP_CREDIT = env.str(
    "FIELDFARE_BASEMAP_CREDIT",
    '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors',
)
INATURALIST_API = env.str("FIELDFARE_INATURALIST_API", "https://api.inaturalist.org/v1").rstrip("/")
GBIF_API = env.str("FIELDFARE_GBIF_API", "https://api.gbif.org/v1").rstrip("/")
LAYER_CATALOGUE_URL = env.str(
    "FIELDFARE_LAYER_CATALOGUE_URL", "https://geodata.ucdavis.edu/climate/worldclim/2_1/base"
).rstrip("/")

DEBUG = False
GIVEN_SECRET_KEY = env.str("FIELDFARE_SECRET_KEY", "")
SECRET_KEY = GIVEN_SECRET_KEY or secret_key(HOME)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(SITE_URL).hostname]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
HTTPS = SITE_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_CSP = page_policy(BASEMAP_URL)
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
SECURE_REDIRECT_EXEMPT = ["^health/$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = HTTPS
# Joining the browsers' preload list binds a whole domain for years, so it is its owner's to ask.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
# Anyone can send forwarding headers, so they count only as far as there are proxies. `serve` does
# not speak HTTPS, so such an address means at least one.
PROXIES = ALLAUTH_TRUSTED_PROXY_COUNT = env.int("FIELDFARE_PROXIES", 1 if HTTPS else 0)
WEB_PROCESSES = env.int("WEB_CONCURRENCY", 4)
LEAST_FREE_DISK_MB = env.int("FIELDFARE_LEAST_FREE_DISK_MB", 1000)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
# Browsers share cookies between ports, so the demo would sign people out of a real site.
SESSION_COOKIE_NAME = "fieldfare_demo" if SIMULATED else "fieldfare"

drop_foreign_proj_data()
GDAL_LIBRARY_PATH = bundled_library("libgdal")
GEOS_LIBRARY_PATH = bundled_library("libgeos_c")

EMBEDDED_SERVER = None if env.str("DATABASE_URL", "") else EmbeddedServer(HOME)
DATABASES = {
    "default": {
        **(EMBEDDED_SERVER.django_settings() if EMBEDDED_SERVER else env.db("DATABASE_URL")),
        "ENGINE": "django.contrib.gis.db.backends.postgis",
        "CONN_HEALTH_CHECKS": True,
        "CONN_MAX_AGE": 60,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# In the database, so that limits on sign-in attempts hold across web processes.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.gis",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "leaflet",
    "procrastinate.contrib.django",
    "rest_framework",
    "rest_framework_gis",
    "accounts",
    "jobs",
    "occurrences",
    "models_app",
    "validation",
    "threats",
    "portal",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "config.content_security.let_charts_keep_their_styles",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.refusals.limit_size",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.audit.note_who_acts",
    "accounts.mail.MailFailureMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.context.site",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "portal.templatetags.figures",
                "portal.templatetags.maps",
                "portal.templatetags.navigation",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "files"
STORAGES = {
    "default": file_storage(env, HOME),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
# docs/limits.md lists these.
MOST_UPLOAD_BYTES = 2 * 10**9
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 10**6
DATA_UPLOAD_MAX_NUMBER_FILES = 800
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

LANGUAGE_CODE = "en-gb"
LOCALE_PATHS = [HOME / "locale", BASE_DIR / "locale"]
# With any other language, a page would be English with a few of Django's words translated.
TRANSLATIONS = {
    to_language(catalogue.parents[1].name)
    for folder in LOCALE_PATHS
    for catalogue in folder.glob("*/LC_MESSAGES/django.mo")
}
LANGUAGES = [(code, code) for code in sorted({LANGUAGE_CODE, *TRANSLATIONS})]
TIME_ZONE = env.str("FIELDFARE_TIME_ZONE", "UTC")

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "start"
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_FORMS = {
    "login": "accounts.entry_forms.LoginForm",
    "signup": "accounts.entry_forms.SignupForm",
    "add_email": "accounts.entry_forms.AddEmailForm",
    "change_password": "accounts.entry_forms.ChangePasswordForm",
    "reauthenticate": "accounts.entry_forms.ReauthenticateForm",
    "reset_password": "accounts.entry_forms.ResetPasswordForm",
    "reset_password_from_key": "accounts.entry_forms.PasswordLinkForm",
}
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
MFA_ADAPTER = "accounts.adapter.TwoFactorAdapter"
MFA_FORMS = {
    "authenticate": "accounts.entry_forms.CodeForm",
    "activate_totp": "accounts.entry_forms.FirstCodeForm",
}
MFA_TOTP_ISSUER = SITE_NAME
MFA_TOTP_TOLERANCE = 1  # a code typed as its 30 seconds run out still counts
# A site without mail cannot confirm addresses. Vouching for one removes whatever was set up before.
MFA_ALLOW_UNVERIFIED_EMAIL = True

# The demo's people are made up, so it never writes to them.
MAIL_SERVER = "" if SIMULATED else env.str("FIELDFARE_MAIL_SERVER", "")
SENDS_MAIL = bool(MAIL_SERVER)
if not SENDS_MAIL:  # such a site shows its links and notices instead
    SILENCED_SYSTEM_CHECKS.append("mail.E001")
MAILERS = {"default": mailer(MAIL_SERVER)}
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if SENDS_MAIL else "none"
DEFAULT_FROM_EMAIL = env.str(
    "FIELDFARE_MAIL_FROM", formataddr((SITE_NAME, f"fieldfare@{urlsplit(SITE_URL).hostname}"))
)

API_VISITOR_RATE = env.int("FIELDFARE_API_VISITOR_RATE", 300)
# Room for a phone that comes back into signal and sends a day's reports at once.
API_MEMBER_RATE = env.int("FIELDFARE_API_MEMBER_RATE", 1200)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.tokens.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["config.throttling.PerMinute"],
    "NUM_PROXIES": PROXIES,
    "DEFAULT_PERMISSION_CLASSES": ["accounts.permissions.IsManager"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "config.api.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "config.api.error_reply",
}
SPECTACULAR_SETTINGS = {
    "TITLE": f"{SITE_NAME} API",
    "VERSION": "1",
    "DESCRIPTION": "Demo: this landscape and its species are simulated." if SIMULATED else "",
    "SCHEMA_PATH_PREFIX": "/api/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_SETTINGS": {
        "deepLinking": True,
        "docExpansion": "none",
        "defaultModelsExpandDepth": -1,
        "validatorUrl": None,
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "MapKindEnum": "models_app.models.Kind",
        "JobStateEnum": "jobs.models.JobState",
        "VersionStateEnum": "models_app.models.State",
        "ChangeEnum": "accounts.audit.Change",
        "NewDecisionEnum": "occurrences.api.reviews.DECISIONS",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "config.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "discreet",
            "filters": [name_the_route],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "gunicorn.http.wsgi": {"level": "ERROR"},  # it remarks on every HEAD request
        "jobs": {"level": "INFO"},
        "rasterio": {"level": "ERROR"},
    },
}
