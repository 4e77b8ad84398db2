"""The site's own settings, in a data folder that lasts for one test run."""

import os
import tempfile

os.environ["FIELDFARE_HOME"] = tempfile.mkdtemp(prefix="fieldfare-test-")
os.environ["FIELDFARE_BASEMAP"] = ""
os.environ["FIELDFARE_S3_BUCKET"] = os.environ["FIELDFARE_DASK_SCHEDULER"] = ""
# Playwright keeps an event loop running in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from config.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
