from tests.support.routes import rules


def routes(world):
    return [
        *rules("manager", "site_status first_run audit api-audit-list"),
        *rules("visitor", "icon", side=192),
    ]
