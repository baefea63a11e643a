"""Django's database sessions and model backend, with their one query each prepared."""
from typing import Any

from django.contrib.auth import backends
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from characters.compiled_query import compile_query
from hipernova_site.accounts.models import User


@compile_query
def _select_sessions(*, key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key)


@compile_query
def _select_users(*, pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        for session in _select_sessions(key=key) if key.isalnum() else ():
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None


class ModelBackend(backends.ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next(iter(_select_users(pk=user_id)), None)
