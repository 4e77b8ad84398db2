from django.urls import path

from models_app.layers import views

urlpatterns = [
    path("manage/areas/<int:pk>/layers/", views.layers, name="layers"),
    path("manage/layers/<int:pk>/withdraw/", views.withdraw_layer, name="layer_withdraw"),
]
