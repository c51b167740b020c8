"""What an organiser can do to a member on the People page: its checks, warning and outcome."""

from judging.accounts import members
from judging.accounts.revocation import (
    count_credentials,
    find_held_by,
    find_invited_organisers,
    find_known_to,
    find_locked_out,
    find_made_for_others_by,
    keep_unrevoked,
)
from judging.models import Credential, Member
from qrelay.errors import InputError
from qrelay.wording import name_some


def name_people(people: list[Member]) -> str:
    return name_some([*map(str, people)], 10)


class MemberChange:
    """One change to one member. Its texts are templates for the member's name."""

    outcome: str
    # A change that asks first has these three.
    question = ""
    consequence = ""
    button = ""

    def __init__(self, organiser: Member, person: Member) -> None:
        self.organiser, self.person = organiser, person

    def check(self) -> None:
        """Raise `InputError` if the change is not allowed, or would change nothing."""
        if self.person.is_removed:
            raise InputError(f"{self.person} has been removed, so nothing was changed.")

    def find_exposed(self) -> list[Credential]:
        """List the links and tokens, revoked or not, that the change no longer trusts."""
        return []

    def find_revoked(self) -> list[Credential]:
        """List the links and tokens that the change would revoke."""
        return keep_unrevoked(self.find_exposed())

    def find_demoted(self) -> list[Member]:
        """List the other organisers who would lose that role, as their invitation is not trusted.

        Revoking their links is not enough, since single sign-on needs none.
        """
        invited = find_invited_organisers(self.find_exposed())
        return [each for each in invited if each not in (self.person, self.organiser)]

    def apply(self) -> None:
        raise NotImplementedError

    def make(self) -> tuple[list[Credential], list[Member]]:
        """Make the change. Return what it revoked, and the others whom it demoted."""
        revoked, demoted = self.find_revoked(), self.find_demoted()
        self.apply()
        for each in demoted:
            members.set_role(self.organiser, each, Member.Role.ASSESSOR)
        return revoked, demoted

    def find_link_recipients(self, revoked: list[Credential]) -> list[Member]:
        """List those who get a new link. The organiser does, if they came in by a revoked one."""
        others = find_locked_out(revoked, besides=self.person)
        is_signed_out = self.organiser.signed_in_with in revoked
        return (
            [*others, self.organiser] if is_signed_out and self.organiser not in others else others
        )

    def describe_consequences(self) -> list[str]:
        revoked = self.find_revoked()
        lines = [self.consequence.format(self.person)]
        if revoked:
            lines.append(f"{count_credentials(revoked)} will stop working for good.")
        if others := find_locked_out(revoked, besides=self.person):
            lines.append(
                f"{self.person} may have seen the links of {name_people(others)}. "
                "You will get new ones to send."
            )
        if demoted := self.find_demoted():
            lines.append(
                f"{name_people(demoted)} came in through {self.person}, and will only judge until "
                "you use “Make organiser”."
            )
        return lines

    def describe_outcome(self, revoked: list[Credential], demoted: list[Member]) -> str:
        sentences = [self.outcome.format(self.person)]
        if revoked:
            sentences.append(f"Revoked {count_credentials(revoked)}.")
        if demoted:
            sentences.append(f"{name_people(demoted)} can now only judge.")
        return " ".join(sentences).strip()

    def require_not_owner(self) -> None:
        if self.person.is_owner:
            raise InputError(f"{self.person} owns this campaign, and so stays an organiser.")


class NewLink(MemberChange):
    outcome = ""

    def apply(self) -> None:
        self.organiser.audit(f"Made a new link for {self.person}")

    def find_link_recipients(self, revoked: list[Credential]) -> list[Member]:
        return [self.person]


class Promotion(MemberChange):
    outcome = "{} is now an organiser."

    def check(self) -> None:
        super().check()
        if self.person.is_organiser:
            raise InputError(f"{self.person} is already an organiser, so nothing was changed.")

    def apply(self) -> None:
        members.set_role(self.organiser, self.person, Member.Role.ORGANISER)


class Demotion(MemberChange):
    question = "Make {} an assessor?"
    consequence = "{} will only judge. Another organiser can undo this."
    button = "Make assessor"
    outcome = "{} is now an assessor."

    def check(self) -> None:
        super().check()
        self.require_not_owner()
        if not self.person.is_organiser:
            raise InputError(f"{self.person} is already an assessor, so nothing was changed.")
        members.require_another_organiser(self.person)

    def find_exposed(self) -> list[Credential]:
        # Someone who steps down could not be given new links to send.
        return [] if self.person == self.organiser else find_made_for_others_by(self.person)

    def apply(self) -> None:
        members.revoke_and_audit(self.organiser, self.find_revoked())
        members.set_role(self.organiser, self.person, Member.Role.ASSESSOR)


class LinkRevocation(MemberChange):
    question = "Revoke the links of {}?"
    consequence = "{} is signed out wherever a link was used. A new link lets them back in."
    button = "Revoke links"

    @property
    def outcome(self) -> str:  # type: ignore[override]
        if self.person.is_owner:
            return "{} can still sign in as an owner, until `qrelay owner --revoke` ends that."
        return "{} is signed out wherever a link was used."

    def check(self) -> None:
        super().check()
        if not self.find_revoked():
            raise InputError(f"{self.person} has no link or token here, so nothing was revoked.")

    def find_exposed(self) -> list[Credential]:
        return find_held_by(self.person)

    def apply(self) -> None:
        members.revoke_and_audit(self.organiser, self.find_revoked())


class Removal(MemberChange):
    question = "Remove {}?"
    consequence = (
        "{} loses access, and their topic goes back to the others. Their judgments still count. "
        "You can bring them back, with a new link."
    )
    button = "Remove"
    outcome = "{} is removed. Their judgments still count."

    def check(self) -> None:
        super().check()
        self.require_not_owner()
        if self.person == self.organiser:
            raise InputError("You cannot remove yourself. Ask another organiser to do it.")

    def find_exposed(self) -> list[Credential]:
        return find_known_to(self.person)

    def apply(self) -> None:
        members.remove(self.organiser, self.person)


class Reinstatement(NewLink):
    outcome = "{} is back, as an assessor. Their old links stay revoked, so send them this one."

    def check(self) -> None:
        if not self.person.is_removed:
            raise InputError(f"{self.person} is already back, so nothing was changed.")

    def apply(self) -> None:
        members.admit_newcomers(self.organiser, [self.person.name], Member.Role.ASSESSOR)


# By the name of their URL.
MEMBER_CHANGES: dict[str, type[MemberChange]] = {
    "new-link": NewLink,
    "promote": Promotion,
    "demote": Demotion,
    "revoke": LinkRevocation,
    "remove": Removal,
    "reinstate": Reinstatement,
}
