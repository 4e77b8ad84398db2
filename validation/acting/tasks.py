from procrastinate.contrib.django import app

from validation.acting.alerts import alerts_send


@app.periodic(cron="* * * * *")
@app.task(queueing_lock="send_alerts")
def send_alerts(timestamp: int) -> None:
    alerts_send()
