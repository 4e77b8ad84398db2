from allauth.account import views as allauth
from allauth.account.urls import urlpatterns as allauth_routes
from allauth.mfa.base.views import index as two_factor_index
from allauth.mfa.totp.views import activate_totp
from django.urls import include, path
from rest_framework.routers import SimpleRouter

from accounts import api
from accounts.views import audit, entry, managing, own

router = SimpleRouter()
router.register("api/notices", api.NoticeViewSet, "api-notice")
router.register("api/tokens", api.TokenViewSet, "api-token")
router.register("api/people", api.PersonViewSet, "api-person")
router.register("api/audit", audit.AuditViewSet, "api-audit")

MAIL_PAGES = [
    ("email/", allauth.email, "account_email"),
    ("confirm-email/", allauth.email_verification_sent, "account_email_verification_sent"),
    ("password/reset/", allauth.password_reset, "account_reset_password"),
    ("password/reset/done/", allauth.password_reset_done, "account_reset_password_done"),
]
# People confirm that it is them by password, never by a code in an e-mail.
ALLAUTH_PAGES = [route for route in allauth_routes if "reauthentication_code" not in route.name]

urlpatterns = [
    *(path(f"accounts/{url}", entry.needs_mail(view), name=name) for url, view, name in MAIL_PAGES),
    path("accounts/", include(ALLAUTH_PAGES)),
    path("accounts/code/", entry.second_step, name="mfa_authenticate"),
    path("my/account/two-factor/", two_factor_index, name="mfa_index"),
    path("my/account/two-factor/on/", activate_totp, name="mfa_activate_totp"),
    path("my/account/two-factor/off/", own.two_factor_off, name="mfa_deactivate_totp"),
    path("my/account/two-factor/codes/", include("allauth.mfa.recovery_codes.urls")),
    path("terms/", entry.terms, name="terms"),
    path("my/account/", own.account, name="account"),
    path("my/account/delete/", own.close, name="account_close"),
    path("my/account/tokens/", own.tokens, name="tokens"),
    path("my/account/tokens/<int:pk>/revoke/", own.token_revoke, name="token_revoke"),
    path("my/notices/", own.notices, name="notices"),
    path("manage/people/", managing.people_list, name="people"),
    path("manage/people/terms/", managing.terms_edit, name="terms_edit"),
    path("manage/people/<int:pk>/", managing.person_page, name="person"),
    path("manage/people/<int:pk>/delete/", managing.person_delete, name="person_delete"),
    path(
        "manage/people/<int:pk>/two-factor/reset/",
        managing.person_two_factor_reset,
        name="person_two_factor_reset",
    ),
    path("manage/site/audit/", audit.trail, name="audit"),
    path("api/account/", api.AccountView.as_view(), name="api-account"),
    path("api/account/delete/", api.AccountCloseView.as_view(), name="api-account-close"),
    *router.urls,
]
