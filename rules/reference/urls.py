from django.urls import path

from rules.reference import views

urlpatterns = [
    path("", views.index, name="rules"),
    path("<slug:system_key>/", views.show_reference, name="rules-system"),
    path("<slug:system_key>/odds/", views.show_odds, name="rules-odds"),
]
