import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
application = get_wsgi_application()
get_resolver().check()  # loads every view now, so that no visitor waits for it
# Commands import these only when needed. The web processes share one copy, made before they fork.
for heavy in ("portal.land.holding", "validation.details", "rio_tiler.io"):
    import_module(heavy)
gc.freeze()  # a full collection would stall a request, and copy the shared pages
