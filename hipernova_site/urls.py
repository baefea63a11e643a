from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from hipernova_site import errors, views

admin.site.site_header = admin.site.site_title = "Hipernova"

urlpatterns = [
    path("", include("games.web.urls")),
    path("accounts/", include("hipernova_site.accounts.urls")),
    path("rules/", include("rules.reference.urls")),
    path("appearance/", views.set_appearance, name="appearance"),
    path("demo/", views.create_demo, name="demo"),
    path("healthz", views.check_health, name="healthz"),
    # The admin's own login form would go round the throttle.
    path("admin/login/", RedirectView.as_view(pattern_name="login", query_string=True)),
    path("admin/", admin.site.urls),
]

handler403 = errors.handle_forbidden
handler404 = errors.handle_not_found
handler500 = errors.handle_server_error
