from django.urls import path

from portal.account.views import DownloadView

urlpatterns = [path("api/account/download/", DownloadView.as_view(), name="account_download")]
