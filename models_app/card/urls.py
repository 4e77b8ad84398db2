from django.urls import path

from models_app.card import views

urlpatterns = [
    path("manage/areas/<int:pk>/top-layers/", views.top_layers, name="top_layers"),
    path("manage/versions/<int:pk>/card/", views.card, name="version_card"),
    path("manage/versions/<int:pk>/card.html", views.download, name="version_card_file"),
    path("manage/versions/<int:pk>/card/<str:name>", views.picture, name="version_picture"),
    path("manage/versions/<int:pk>/layer-sets/", views.layer_sets, name="version_layer_sets"),
]
