from django.urls import include, path

from judging.accounts.credentials import JOIN_PATH
from judging.accounts.member_changes import MEMBER_CHANGES
from judging.accounts.views import people, sign_in, tokens

in_campaign = [
    path("account/", people.account, name="account"),
    path("account/leave-link/", people.leave_assessor_link, name="leave-assessor-link"),
    path("people/", people.people, name="people"),
    path("people/links/", people.make_missing_links, name="missing-links"),
    path("people/log/", people.audit_log, name="audit-log"),
    path("people/tokens/", tokens.tokens, name="tokens"),
    path("people/tokens/<int:token_id>/revoke/", tokens.revoke_token, name="revoke-token"),
    *(
        path(f"people/<int:person_id>/{name}/", people.change_person, {"name": name}, name)
        for name in MEMBER_CHANGES
    ),
]

urlpatterns = [
    path("sign-in/", sign_in.sign_in, name="sign-in"),
    path("sign-in/provider/", sign_in.start_single_sign_on, name="sso"),
    path("sign-in/provider/return/", sign_in.finish_single_sign_on, name="sso-return"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path(JOIN_PATH, sign_in.join, name="join"),
    path("join/greeting/", sign_in.greet, name="greeting"),
    path("campaigns/<int:campaign_id>/", include(in_campaign)),
]
