from procrastinate import RetryStrategy
from procrastinate.contrib.django import app

from accounts.mail import notice_send

# Waits of 5 s, 25 s and so on outlast a mail server that is down for a day.
PATIENTLY = RetryStrategy(max_attempts=7, exponential_wait=5)


@app.task(retry=PATIENTLY)
def mail_notice(notice_id: int) -> None:
    notice_send(notice_id)
