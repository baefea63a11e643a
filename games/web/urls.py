from typing import Any

from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

from games.actions.fights import combatant_actions, management
from games.models.fights import Exit
from games.selectors.dice.download import FILE_NAME
from games.web import books, dashboard, drafts, jobs
from games.web import notifications as notices
from games.web import pending_actions, pictures, reading, reports, transfer
from games.web.archive import publishing
from games.web.archive import views as archive
from games.web.archive.caching import cache_public_page
from games.web.archive.feed import serve_feed
from games.web.archive.preview import preview
from games.web.archive.sitemap import serve_sitemap
from games.web.campaigns import views as campaigns
from games.web.consumer import PageConsumer
from games.web.dice import views as dice
from games.web.fights import views as fights
from games.web.handouts import views as handouts
from games.web.members import views as members
from games.web.posts import views as posts
from games.web.recruiting import views as recruiting
from games.web.roll_requests import views as calls
from games.web.roster import views as cast
from games.web.rulings import views as rulings
from games.web.scenes import views as scenes
from games.web.search import views as search
from games.web.sheets import roll_views, transfer_views
from games.web.sheets import views as sheets
from games.web.timeline import composer
from games.web.timeline import views as timeline


class IdConverter(StringConverter):
    regex = "[a-z0-9]+"


register_converter(IdConverter, "id")

campaign_patterns = [
    path("", campaigns.show_campaign, name="campaign"),
    path("pause/", campaigns.pause, name="campaign-pause"),
    path("settings/", campaigns.edit_settings, name="campaign-settings"),
    path("gm/", dashboard.show_dashboard, name="dashboard"),
    path("preparation/", dashboard.show_preparation, name="preparation"),
    path("handouts/", handouts.list_handouts, name="handouts"),
    path("handouts/new/", handouts.create, {"is_note": False}, name="handout-new"),
    path("notes/new/", handouts.create, {"is_note": True}, name="note-new"),
    path("search/", search.search, name="search"),
    path("cover.webp", archive.serve_cover, name="cover"),
    path("book/", books.request_book, name="book"),
    path("export/", transfer.export, name="export"),
    path("publishing/", publishing.edit_publishing, name="publishing"),
    path("open/<id:kind>/", publishing.open_kind, name="open-kind"),
    path("close/", publishing.close, name="close-secrets"),
    path("naming/", members.set_naming, name="naming"),
    path("luck/", dice.show_roll_statistics, name="luck"),
    path("dice-log.csv", dice.download_spreadsheet, name="dice-csv"),
    path("absence/", members.edit_absence, name="absence"),
    path("members/", members.list_members, name="members"),
    path("leave/", members.leave, name="leave"),
    path("invitations/", members.invite, name="invite"),
    path("invitations/<id:invitation_id>/revoke/", members.revoke, name="revoke"),
    path("characters/new/", cast.create, {"is_npc": False}, name="character-new"),
    path("npcs/new/", cast.create, {"is_npc": True}, name="npc-new"),
    path(
        "characters/upload/",
        transfer_views.upload,
        {"is_npc": False},
        name="character-upload",
    ),
    path("npcs/upload/", transfer_views.upload, {"is_npc": True}, name="npc-upload"),
    path("ready-made/<int:index>/", transfer_views.take_ready_made, name="ready-made"),
    path("rules/", sheets.edit_house_rules, name="house-rules"),
    path("scenes/new/", scenes.create, name="scene-new"),
    path("threads/new/", scenes.create_thread, name="thread-new"),
    path("dice/", dice.log, name="dice-log"),
    path(FILE_NAME, dice.download, name="dice-download"),
]
member_patterns = [
    path("role/", members.change_role, name="member-role"),
    path("remove/", members.remove, name="member-remove"),
    path("seat/", members.confirm_gm_transfer, name="member-seat"),
]
character_patterns = [
    path("", cast.show_character, name="character"),
    path("portrait.webp", cast.serve_portrait, name="portrait"),
    path("edit/", cast.edit, name="character-edit"),
    path("invite/", members.invite_to_claim, name="character-invite"),
    path("retire/", cast.retire, name="character-retire"),
    path("hand-over/", cast.reassign_player, name="character-hand-over"),
    path("rule/", rulings.adjust_character, name="character-rule"),
    path("numbers/show/", cast.show_numbers, {"shows": True}, name="numbers-show"),
    path("numbers/hide/", cast.show_numbers, {"shows": False}, name="numbers-hide"),
    path("sheet/", sheets.show_sheet, name="sheet"),
    path("sheet/edit/", sheets.edit, name="sheet-edit"),
    path("sheet/submit/", sheets.submit, name="sheet-submit"),
    path("sheet/history/", sheets.show_history, name="sheet-history"),
    path("notes/", sheets.edit_notes, {"of_gm": False}, name="own-notes"),
    path("gm-notes/", sheets.edit_notes, {"of_gm": True}, name="gm-notes"),
    path("download/", transfer_views.download, name="character-download"),
    path("copy/", transfer_views.copy, name="character-copy"),
]
scene_patterns = [
    path("", timeline.show_scene, name="scene"),
    path("updates/", timeline.get_updates, name="scene-updates"),
    path("post/", composer.post, name="scene-post"),
    path("open/", publishing.open_scene, name="open-scene"),
    path("unread/", reading.open_first_unread, name="unread"),
    path("seen/", reading.record_seen, name="scene-seen"),
    path("draft/", drafts.save, name="draft"),
    path("drafts/<id:draft_id>/discard/", drafts.discard, name="draft-discard"),
    path("picture/", pictures.upload, name="picture-upload"),
    path("nudge/<id:character_id>/", pending_actions.request_reminder, name="nudge"),
    path("preview/", composer.preview, name="scene-preview"),
    path("roll/", composer.roll, name="scene-roll"),
    path("odds/", roll_views.show_odds, name="scene-odds"),
    path("check/", roll_views.roll, name="scene-check"),
    path("call/", calls.call, name="call"),
    path("pass/<id:character_id>/", pending_actions.pass_post, name="pass"),
    path("as/", dashboard.show_scene_as, name="view-as"),
    path("clock/", fights.edit_clock, name="clock"),
    path("fight/", fights.edit_fight, name="fight"),
    path("fight/join/", fights.join, name="fight-join"),
    path("fight/end/", fights.end, name="fight-end"),
    path("fight/map.webp", fights.map_image, name="fight-map"),
    path("edit/", scenes.edit, name="scene-edit"),
    path("cast/", scenes.edit_scene_characters, name="scene-cast"),
    path("move/", scenes.move, name="scene-move"),
    path("delete/", scenes.delete, name="scene-delete"),
    path("answer/", recruiting.submit_answer, name="application-answer"),
]
called_patterns = [
    path("", calls.submit_answer, name="call-answer"),
    path("roll/", calls.roll, name="call-roll"),
    path("automatic/", calls.submit_outcome, {"succeeds": True}, name="call-automatic"),
    path(
        "impossible/", calls.submit_outcome, {"succeeds": False}, name="call-impossible"
    ),
    path("impossible/confirm/", calls.confirm_impossible, name="call-confirm"),
]

item_patterns: list[Any] = [
    path("", timeline.open_permalink, name="item"),
    path("edit/", posts.edit, name="post-edit"),
    path("open/", publishing.open_post, name="open-post"),
    path("quote/", posts.get_quote, name="post-quote"),
    path("read/", reading.mark_read, name="item-read"),
    path("unread/", reading.mark_unread, name="item-unread"),
    path("report/", reports.report, name="post-report"),
    path("history/", posts.show_history, name="post-history"),
    path("delete/", posts.delete, name="post-delete"),
    path("restore/", posts.restore, name="post-restore"),
    path("reveal/", dice.reveal, name="roll-reveal"),
    path("withdraw/", rulings.withdraw, name="roll-withdraw"),
    path("answer/", roll_views.submit_challenge_roll, name="challenge-answer"),
    path("numbers/", dice.show_numbers, name="roll-numbers"),
    path("rule/", rulings.roll, name="roll-rule"),
    path("hint/", rulings.send_hint, name="hint"),
    path("lapse/", rulings.end_standing, name="success-end"),
    path("dismiss/", pending_actions.dismiss, name="dismiss"),
    path("cancel/", calls.cancel, name="call-cancel"),
    path("outcomes/", calls.edit_outcomes, name="call-outcomes"),
    path("for/<id:character_id>/", include(called_patterns)),
]

step_patterns = [
    path(
        "end/",
        fights.wrap_combatant_action(combatant_actions.end_turn),
        name="turn-end",
    ),
    path(
        "give/", fights.wrap_combatant_action(management.assign_turn), name="turn-give"
    ),
    path("orders/", fights.play_orders, name="turn-orders"),
    path(
        "reveal/",
        fights.wrap_combatant_action(combatant_actions.reveal),
        name="combatant-reveal",
    ),
    path(
        "up/",
        fights.wrap_combatant_action(management.reorder, up=True),
        name="combatant-up",
    ),
    path(
        "down/",
        fights.wrap_combatant_action(management.reorder, up=False),
        name="combatant-down",
    ),
    path(
        "flee/",
        fights.wrap_combatant_action(combatant_actions.leave_fight, how=Exit.FLED),
        name="flee",
    ),
    path(
        "surrender/",
        fights.wrap_combatant_action(
            combatant_actions.leave_fight, how=Exit.SURRENDERED
        ),
        name="surrender",
    ),
]

handout_patterns = [
    path("", handouts.view_handout, name="handout"),
    path("edit/", handouts.edit, name="handout-edit"),
    path("delete/", handouts.delete, name="handout-delete"),
    path("image.webp", handouts.serve_image, name="handout-image"),
]

urlpatterns = [
    path("", campaigns.show_home, name="home"),
    path("scenes/<id:scene_id>/", include(scene_patterns)),
    path("posts/<id:item_id>/", include(item_patterns)),
    path("characters/<id:character_id>/", include(character_patterns)),
    path("combatants/<id:combatant_id>/", fights.show_turn, name="turn"),
    path("combatants/<id:combatant_id>/<int:step>/", include(step_patterns)),
    path("handouts/<id:handout_id>/", include(handout_patterns)),
    path("campaigns/import/", transfer.upload, name="import"),
    path("campaigns/new/", campaigns.create, name="campaign-new"),
    path("campaigns/<id:campaign_id>/", include(campaign_patterns)),
    path("members/<id:member_id>/", include(member_patterns)),
    path("pictures/<id:picture_id>.webp", pictures.serve_image, name="picture"),
    path("drafts/", drafts.sync_form_draft, name="form-draft"),
    path("notices/", notices.list_notices, name="notices"),
    path("notices/mail/", notices.edit_mail_settings, name="mailing"),
    path("notices/<id:notice_id>/", notices.follow, name="notice"),
    path("unsubscribe/<token>/", notices.unsubscribe, name="unsubscribe"),
    path("archive/search/", search.search, name="archive-search"),
    path("join/<id:token>/", members.join, name="join"),
    path("board/", recruiting.show_board, name="board"),
    path("board/<id:campaign_id>/", recruiting.show_listing, name="listing"),
    path("archive/", archive.archive, name="archive"),
    path("archive/<slug:slug>/", cache_public_page(archive.show_story), name="story"),
    path("archive/<slug:slug>/feed.atom", cache_public_page(serve_feed), name="feed"),
    path(
        "archive/<slug:slug>/<slug:scene_slug>/",
        cache_public_page(archive.show_chapter),
        name="chapter",
    ),
    path("preview/<id:campaign_id>/", preview, name="preview"),
    path("preview/<id:campaign_id>/<path:path>", preview, name="preview"),
    path("sitemap.xml", serve_sitemap, name="sitemap"),
    path("robots.txt", archive.serve_robots, name="robots"),
    path("jobs/<id:job_id>/", jobs.show_job, name="job"),
    path("jobs/<id:job_id>/file", jobs.download, name="job-file"),
]

socket_urlpatterns = [
    path("scenes/<id:scene_id>/live/", PageConsumer.as_asgi()),
    path("campaigns/<id:campaign_id>/live/", PageConsumer.as_asgi()),
    path("notices/live/", PageConsumer.as_asgi()),
]
