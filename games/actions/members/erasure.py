from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import SheetVersion
from games.actions.campaigns.deletion import delete_campaign
from games.actions.locking import lock_campaign
from games.actions.members.membership import deactivate_member
from games.models.members import Membership, Role
from games.models.scenes import Scene
from games.models.sheets import Note


def list_titles_needing_gm(user_id: int) -> list[str]:
    """The titles of the campaigns that would be left with players and no GM."""
    seats = Membership.objects.filter_current().filter(user=user_id, role=Role.GM)
    others = Membership.objects.filter_participants().exclude(user=user_id)
    shared = seats.filter(campaign__in=others.values("campaign"))
    return list(shared.values_list("campaign__title", flat=True))


def delete_member_data(member: Membership) -> None:
    """What was only theirs goes. A GM's seat at a table waits for the administrator."""
    with lock_campaign(member.campaign):
        campaign = member.campaign
        member.left_at = campaign.memberships.get(pk=member.pk).left_at
        if not campaign.memberships.exclude(pk=member.pk).exists():
            delete_campaign(campaign)
            return
        if not member.left_at:
            deactivate_member(member, was_removed=False)
        with translation.override(settings.LANGUAGE_CODE):
            nobody = _("Deleted account")
        versions = SheetVersion.objects.filter(
            character__campaign_character__campaign=campaign
        )
        versions.filter(author_name=member.name).update(author_name=nobody)
        Scene.objects.filter(application__member=member).update(title=nobody)
        Note.objects.filter(key=member.pk).delete()
        for rows in (
            member.drafts,
            member.bookmarks,
            member.notices,
            member.former_characters,
        ):
            rows.all().delete()
        Membership.objects.filter(pk=member.pk).update(
            name=nobody, away_from=None, away_until=None, away_note=""
        )
