"""What a GM can open, as the audiences that it would take."""
from dataclasses import dataclass

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from games.access.viewer import PUBLIC_KEYS
from games.models.campaigns import Campaign
from games.models.posts import Part, Post
from games.models.scenes import Audience, AudienceKind, Grant, Scene, SceneKind
from games.models.timeline import Item

_PRIVATE = (AudienceKind.CHOSEN, AudienceKind.GM, AudienceKind.BLIND)


class Kind(models.TextChoices):
    SCENES = "scenes", _("Scenes for chosen characters")
    WHISPERS = "whispers", _("Whispers")
    PASSAGES = "passages", _("Secret passages")
    ROLLS = "rolls", _("Private and blind rolls")
    TALK = "talk", _("Table talk")


@dataclass(frozen=True)
class Secrets:
    """A whole kind, one scene's past, or one post with its passages and its rolls."""

    kind: Kind | None = None
    scene: Scene | None = None
    post: Post | None = None

    @property
    def instances(self) -> list[models.Model]:
        return [instance for instance in (self.scene, self.post) if instance]


def is_open(audience: str) -> Exists:
    grants = Grant.objects.filter(key__in=PUBLIC_KEYS, audience=OuterRef(audience))
    return Exists(grants)


def _select_secret_blocks(posts: QuerySet[Post]) -> QuerySet:
    parts = Part.objects.filter(post__in=posts, revision=None, number__gt=0)
    return parts.values("audience")


def _build_scene_filter(kind: AudienceKind, scene_kind: SceneKind) -> Q:
    # An empty one would show its title, which no preview could warn of.
    has_items = Exists(Item.objects.filter(audience=OuterRef("pk")))
    return Q(has_items, kind=kind, scene__kind=scene_kind)


def _build_kind_filter(campaign: Campaign, kind: Kind) -> Q:
    if kind == Kind.SCENES:
        return _build_scene_filter(AudienceKind.PRESENT, SceneKind.STORY)
    if kind == Kind.TALK:
        return _build_scene_filter(AudienceKind.EVERYONE, SceneKind.TALK)
    # One line opened in a closed scene would give away the scene's title.
    public_audiences = Audience.objects.filter(is_open("pk"), scene=OuterRef("pk"))
    told = campaign.scenes.filter(Exists(public_audiences), kind=SceneKind.STORY)
    posts = Post.objects.filter(item__scene__in=told)
    standing = posts.filter(deleted_by="")
    if kind == Kind.WHISPERS:
        return Q(kind__in=_PRIVATE, pk__in=standing.values("addressed_to"))
    if kind == Kind.PASSAGES:
        read = standing.filter(is_open("addressed_to"), has_passages=True)
        return Q(pk__in=_select_secret_blocks(read)) | Q(
            pk__in=read.values("item__audience")
        )
    cards = Item.objects.filter(scene__in=told, roll__isnull=False)
    # A roll made in a whisper or a passage shares its audience, and opens with it.
    return Q(
        ~Exists(Post.objects.filter(addressed_to=OuterRef("pk"))),
        ~Exists(Part.objects.filter(audience=OuterRef("pk"))),
        kind__in=_PRIVATE,
        pk__in=cards.values("audience"),
    )


def select_closed_audiences(campaign: Campaign, secrets: Secrets) -> QuerySet[Audience]:
    """None from a scene that is left out, since the preview is the public's view."""
    if secrets.kind:
        chosen = _build_kind_filter(campaign, secrets.kind)
    elif secrets.scene:
        chosen = _build_kind_filter(campaign, Kind.SCENES) & Q(scene=secrets.scene)
    else:
        assert secrets.post
        posts = Post.objects.filter(pk=secrets.post.pk, deleted_by="")
        chosen = Q(pk__in=posts.values("item__audience")) | Q(
            pk__in=_select_secret_blocks(posts)
        )
    return Audience.objects.filter(
        chosen,
        ~is_open("pk"),
        scene__campaign=campaign,
        scene__is_excluded_from_archive=False,
    )
