from django.urls import path

from hipernova_site.accounts import views

urlpatterns = [
    path("", views.edit_preferences, name="preferences"),
    path("signup/", views.sign_up, name="signup"),
    path("signup/<slug:token>/", views.sign_up, name="invited-signup"),
    path("login/", views.login, name="login"),
    path("logout/", views.logout, name="logout"),
    path("password/", views.change_password, name="password-change"),
    path("confirm/<token>/", views.confirm_email, name="email-confirm"),
    path("download/", views.download, name="account-download"),
    path("delete/", views.delete, name="account-delete"),
    path("reset/", views.reset_password, name="password-reset"),
    path(
        "reset/<uidb64>/<token>/", views.SetPasswordView.as_view(), name="password-set"
    ),
]
