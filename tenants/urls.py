from django.urls import path

from tenants.accounts import factor_views, link_views, profile_views
from tenants.accounts.views import LoginView, forgot_password, logout, set_language

urlpatterns = [
    path("login/", LoginView.as_view(), name="login"),
    path("login/code/", factor_views.enter_code, name="enter_code"),
    path("logout/", logout, name="logout"),
    path("language/", set_language, name="set_language"),
    path("profile/", profile_views.profile, name="profile"),
    path("profile/password/", profile_views.change_password, name="change_password"),
    path("profile/organization/", profile_views.switch, name="switch_organization"),
    path("profile/second-factor/", factor_views.set_up, name="set_up_second_factor"),
    path("profile/second-factor/off/", factor_views.turn_off, name="turn_off_second_factor"),
    path(
        "profile/recovery-codes/",
        factor_views.replace_recovery_codes,
        name="replace_recovery_codes",
    ),
    path("join/", link_views.join, name="join"),
    path("reset/", link_views.reset_password, name="reset_password"),
    path("forgot/", forgot_password, name="forgot_password"),
    path("recover/", link_views.recover_password, name="recover_password"),
]
