from procrastinate.contrib.django import app

from threats.following import threats_catch_up


@app.periodic(cron="* * * * *")
@app.task
def update_threats(timestamp: int = 0) -> None:
    threats_catch_up()
