from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes

from accounts.notices import notify
from accounts.tokens import token_create
from tests.support.routes import Rule, rules


def routes(world):
    owner = world.viewer or world.observer
    notify(owner, "Your report was verified.", world.report.get_absolute_url())
    token_create(user=owner, name="A script")
    RecoveryCodes.activate(owner)
    return [
        *rules("visitor", "account_login account_signup account_inactive terms"),
        *rules("visitor", "account_reset_password account_reset_password_done"),
        *rules("visitor", "account_reset_password_from_key", uidb36="1", key="a"),
        *rules("visitor", "account_reset_password_from_key_done account_email_verification_sent"),
        *rules("visitor", "account_confirm_email", key="a"),
        Rule("account_logout", "visitor", always_redirects=True),
        Rule("account_confirm_login_code", "visitor", always_redirects=True),
        Rule("mfa_authenticate", "visitor", always_redirects=True),
        *rules("volunteer", "mfa_index mfa_activate_totp mfa_deactivate_totp"),
        *rules("volunteer", "mfa_view_recovery_codes mfa_generate_recovery_codes"),
        *rules("volunteer", "mfa_download_recovery_codes"),
        *rules("volunteer", "account_email account_change_password account_set_password"),
        *rules("volunteer", "account_reauthenticate"),
        *rules("volunteer", "account account_close account_download notices tokens"),
        *rules("volunteer", "api-account api-account-close api-notice-list api-token-list"),
        *rules("volunteer", "api-notice-detail", pk=owner.notices.first().pk),
        *rules("volunteer", "token_revoke api-token-detail", pk=owner.tokens.first().pk),
        *rules("manager", "people terms_edit api-person-list"),
        *rules(
            "manager",
            "person person_delete person_two_factor_reset api-person-detail api-person-link",
            pk=world.observer.pk,
        ),
    ]
