from tests.support.routes import Rule, rules


def routes(world):
    return [
        *rules("visitor", "account_login account_signup account_inactive"),
        *rules("visitor", "account_reset_password account_reset_password_done"),
        *rules("visitor", "account_reset_password_from_key", uidb36="1", key="a"),
        *rules("visitor", "account_reset_password_from_key_done account_email_verification_sent"),
        *rules("visitor", "account_confirm_email", key="a"),
        Rule("account_logout", "visitor", always_redirects=True),
        Rule("account_confirm_login_code", "visitor", always_redirects=True),
        *rules("volunteer", "account_email account_change_password account_set_password"),
        *rules("volunteer", "account_reauthenticate account_request_reauthentication_code"),
        *rules("volunteer", "account_confirm_reauthentication_code"),
        *rules("manager", "people"),
    ]
