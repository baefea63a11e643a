import pytest

from games.realtime.frames import Subscriber, build_frames
from games.realtime.hub import hub, iter_event_topics, iter_subscribed_topics


class Pages:
    """Open pages without their sockets: the real events, through the real frames."""

    def __init__(self, capture_commits, monkeypatch):
        self._capture_commits, self._events = capture_commits, []
        self.watchers = {}
        monkeypatch.setattr(hub, "publish", self._events.append)

    def open(self, name, person, scene=None):
        """With no scene, a dashboard or a sheet."""
        user = person.user
        credentials = user.is_authenticated and {
            "user_id": user.pk,
            "session_key": person.client.session.session_key,
            "password_hash": user.password,
        }
        viewer = person.viewer
        assert viewer.keys
        self.watchers[name] = Subscriber(
            viewer, scene.pk if scene else "", "en", "UTC", **credentials or {}
        )

    def capture_events(self, action):
        self._events.clear()
        with self._capture_commits(execute=True):
            action()
        return list(self._events)

    def capture_frames(self, action):
        """What each page receives, by name. None is its socket closing."""
        received = {}
        for event in self.capture_events(action):
            names = {
                watcher: name
                for name, watcher in self.watchers.items()
                if set(iter_event_topics(event)) & set(iter_subscribed_topics(watcher))
            }
            for watcher, frame in build_frames(event, list(names)).items():
                received.setdefault(names[watcher], []).append(frame)
        return received


@pytest.fixture
def pages(django_capture_on_commit_callbacks, monkeypatch):
    return Pages(django_capture_on_commit_callbacks, monkeypatch)
