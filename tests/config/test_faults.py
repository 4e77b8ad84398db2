import subprocess
import sys

from django.conf import settings


def test_a_served_site_outlives_its_database_being_killed_during_an_upload():
    line = [sys.executable, "-m", "scripts.faults", "--work=report", "--fault=kill_database"]
    done = subprocess.run(line, cwd=settings.BASE_DIR, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    assert "503: The database could not be reached" in done.stdout
    assert "Nothing stored; the second try worked" in done.stdout
    assert "no stray or temporary file is left" in done.stdout
