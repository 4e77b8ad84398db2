import pytest
from django.db import transaction
from procrastinate.contrib.django.models import ProcrastinateJob

from accounts.mail import MailError
from accounts.notices import notify
from accounts.tasks import mail_notice

queued = ProcrastinateJob.objects.filter(task_name=mail_notice.name)


def test_the_worker_sends_the_e_mail(volunteer, outbox):
    notify(volunteer, "Dyer's woad\nwas <verified>.", "/reports/1/")
    assert not outbox
    mail_notice(**queued.get().args)
    assert outbox[0].to == [volunteer.email]
    assert outbox[0].subject == "[Fieldfare] Dyer's woad was <verified>."
    assert "http://127.0.0.1:8000/reports/1/" in outbox[0].body


def test_a_notice_is_undone_with_its_cause(volunteer, outbox):
    with transaction.atomic():
        notify(volunteer, "Verified.", "/")
        transaction.set_rollback(True)
    assert not volunteer.notices.exists()
    assert not queued.exists()


def test_a_mail_failure_is_retried_and_leaves_the_notice(volunteer, mail_is_down):
    notify(volunteer, "Verified.", "/")
    job = queued.get().procrastinate_job
    with pytest.raises(MailError) as failure:
        mail_notice(**job.task_kwargs)
    assert mail_notice.get_retry_exception(failure.value, job)
    assert volunteer.notices.exists()


def test_e_mail_can_be_turned_off(client, volunteer, outbox):
    client.force_login(volunteer)
    client.post("/my/account/", {"name": "Observer 2"})
    volunteer.refresh_from_db()
    notify(volunteer, "Verified.", "/")
    assert volunteer.notices.exists()
    assert not queued.exists()


def test_notices_are_new_until_seen_and_are_ones_own(client, volunteer, expert):
    notify(volunteer, "Mine.", "/")
    notify(expert, "Theirs.", "/")
    client.force_login(volunteer)
    assert [row["text"] for row in client.get("/api/notices/?read=false").json()["results"]] == [
        "Mine."
    ]
    assert client.get(f"/api/notices/{expert.notices.get().pk}/").status_code == 404
    assert [">New<" in client.get("/my/notices/").text for _ in range(2)] == [True, False]
    assert expert.unread_notices().exists()
