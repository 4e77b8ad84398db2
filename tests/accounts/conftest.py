import pytest
from django.core.mail.backends.locmem import EmailBackend


@pytest.fixture(autouse=True)
def _database(db):
    pass


@pytest.fixture
def outbox(settings, mailoutbox):
    """What a site with a mail server sends."""
    settings.SENDS_MAIL = True
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    return mailoutbox


@pytest.fixture
def mail_is_down(outbox, monkeypatch):
    def refuse(*arguments):
        raise ConnectionRefusedError

    monkeypatch.setattr(EmailBackend, "send_messages", refuse)
