from django.urls import path

from judging.views import sign_in

urlpatterns = [
    path("sign-in/", sign_in.sign_in, name="sign-in"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path("join/", sign_in.join, name="join"),
    path("join/greeting/", sign_in.greet, name="greeting"),
]
