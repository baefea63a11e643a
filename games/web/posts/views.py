from itertools import chain

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games.access.lookups import access_post
from games.access.post_permissions import require_changeable_post
from games.access.scene_context import SceneContext
from games.access.visibility import get_audience_keys
from games.actions.pictures import add_picture
from games.actions.posts import deleting, editing
from games.markup.post_source import PostSource
from games.models.posts import Post
from games.selectors.posts import quoting, versions
from games.selectors.posts.preview import Preview, preview_of
from games.web.common import rate_limits as limits
from games.web.common.helpers import (
    build_form,
    handle_button_post,
    render_form_page,
    report_errors_on,
)
from games.web.pictures import PictureForm, append_to_text
from games.web.posts.forms import EditPostForm


def _preview(scene_context: SceneContext, post: Post, form: EditPostForm) -> Preview:
    data, address = form.cleaned_data, form.new_address
    keys = (
        scene_context.get_requested_keys(post.item.voice, address)
        if address
        else get_audience_keys(post.addressed_to_id)
    )
    post_source = PostSource(data["text"], data["notes"], post.rolls, bool(post.rolls))
    return preview_of(
        scene_context, post_source, keys, dict(editing.get_block_readers(post).values())
    )


def _upload_picture(
    request: HttpRequest, scene_context: SceneContext, form: EditPostForm
) -> None:
    """Without JavaScript: add the markup of the uploaded picture to `form`'s text."""
    upload = PictureForm(request.POST, request.FILES, scene_context=scene_context)
    if not upload.is_valid():
        raise ValidationError(list(chain(*upload.errors.values())))
    markup = add_picture(scene_context, upload.cleaned_data["picture"])
    form.data = append_to_text(request.POST, markup)


def edit(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, post = access_post(request.user, item_id)
    require_changeable_post(viewer, post.item)
    scene_context = SceneContext(viewer, post.item.scene)
    form = build_form(request, EditPostForm, scene_context=scene_context, post=post)
    preview = None
    if form.is_valid():
        data = form.cleaned_data
        with report_errors_on(form):
            if "upload" in request.POST:
                _upload_picture(request, scene_context, form)
            elif "preview" in request.POST:
                preview = _preview(scene_context, post, form)
            else:
                limits.consume_rate_limit(request, limits.POSTS)
                editing.edit_post(
                    viewer,
                    post,
                    text=data["text"],
                    notes=data["notes"],
                    address=form.new_address,
                    written_at=data["written_at"],
                    is_worth_rereading=data["is_worth_rereading"],
                )
                return redirect("item", item_id)
    if form.has_error(NON_FIELD_ERRORS, editing.STALE):
        form.data = request.POST.copy()
        form.data["written_at"] = form.initial["written_at"]
    return render_form_page(
        request,
        form,
        "posts/edit.html",
        viewer=viewer,
        scene_context=scene_context,
        post=post,
        preview=preview,
        is_opened=editing.has_opened_secrets(post),
    )


def show_history(request: HttpRequest, item_id: str) -> HttpResponse:
    viewer, post = access_post(request.user, item_id)
    seen = versions.get_history(viewer, post)
    context = {"viewer": viewer, "item": post.item, "versions": seen}
    return render(request, "posts/history.html", context)


def get_quote(request: HttpRequest, item_id: str) -> HttpResponse:
    """For the composer's script. Without one, the scene's page starts the reply."""
    viewer, post = access_post(request.user, item_id)
    scene_context = SceneContext(viewer, post.item.scene)
    if "HX-Request" in request.headers:
        return JsonResponse(quoting.build_quote(scene_context, post)._asdict())
    return redirect(
        f"{reverse('scene', args=[scene_context.scene.pk])}?quote={item_id}#composer"
    )


@handle_button_post
def delete(request: HttpRequest, item_id: str) -> str:
    deleting.delete_post(*access_post(request.user, item_id))
    return reverse("item", args=[item_id])


@handle_button_post
def restore(request: HttpRequest, item_id: str) -> str:
    deleting.restore_post(*access_post(request.user, item_id))
    return reverse("item", args=[item_id])
