"""Tables, constraints and triggers, in one module for each subject.

Django finds the models through the imports below.
"""
from games.models.campaigns import Campaign, Tag
from games.models.dice import Entry, PendingSecret, Roll
from games.models.drafts import Draft, FormDraft
from games.models.effects import CardEffects, SheetEffect
from games.models.fights import Combatant, Fight
from games.models.handouts import Handout, HandoutGrant
from games.models.jobs import Job
from games.models.members import GmTransfer, Invitation, Membership
from games.models.notifications import MailFailure, Notice
from games.models.pending_actions import PendingAction
from games.models.pictures import Picture
from games.models.posts import Part, Post, Revision
from games.models.reading import Bookmark
from games.models.recruiting import Application
from games.models.reports import Report
from games.models.roll_requests import Call
from games.models.roster import CampaignCharacter, FormerCharacter
from games.models.rulings import StandingSuccess
from games.models.scenes import Audience, Grant, Scene
from games.models.sheets import Challenge, Note
from games.models.timeline import Item

__all__ = [
    "Application",
    "Audience",
    "Bookmark",
    "Call",
    "Campaign",
    "CardEffects",
    "CampaignCharacter",
    "Challenge",
    "Combatant",
    "PendingAction",
    "Draft",
    "Entry",
    "Fight",
    "FormDraft",
    "FormerCharacter",
    "Grant",
    "Handout",
    "Invitation",
    "Item",
    "Job",
    "MailFailure",
    "Membership",
    "Note",
    "Notice",
    "Part",
    "PendingSecret",
    "Picture",
    "Post",
    "Report",
    "Revision",
    "Roll",
    "Scene",
    "GmTransfer",
    "SheetEffect",
    "HandoutGrant",
    "StandingSuccess",
    "Tag",
]
