"""Triggers that refuse to change an entry, or to delete one of a live campaign.

They are lifted before migrations and installed after, rather than made by one: SQLite
alters a table by remaking it, which would drop them in silence.
"""
from typing import Any

from django.db import connections, transaction

_CAMPAIGN_EXISTS = """EXISTS (
    SELECT 1 FROM games_campaign WHERE id = OLD.campaign_id AND NOT is_deleted
)"""
_DELETE_ENTRIES = "DELETE FROM games_entry WHERE campaign_id = OLD.id"
_REFUSAL = "'the dice log is append-only'"

_INSTALL = {
    "sqlite": [
        f"""CREATE TRIGGER entry_update BEFORE UPDATE ON games_entry
            BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
        f"""CREATE TRIGGER entry_delete BEFORE DELETE ON games_entry
            WHEN {_CAMPAIGN_EXISTS} BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
        f"""CREATE TRIGGER campaign_delete AFTER DELETE ON games_campaign
            BEGIN {_DELETE_ENTRIES}; END""",
    ],
    "postgresql": [
        f"""CREATE FUNCTION guard_entry() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF TG_OP = 'DELETE' AND NOT {_CAMPAIGN_EXISTS} THEN RETURN OLD; END IF;
            RAISE integrity_constraint_violation USING MESSAGE = {_REFUSAL};
            END $$""",
        f"""CREATE FUNCTION delete_entries() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN {_DELETE_ENTRIES}; RETURN OLD; END $$""",
        """CREATE TRIGGER entry_change BEFORE UPDATE OR DELETE ON games_entry
            FOR EACH ROW EXECUTE FUNCTION guard_entry()""",
        """CREATE TRIGGER entry_truncate BEFORE TRUNCATE ON games_entry
            EXECUTE FUNCTION guard_entry()""",
        """CREATE TRIGGER campaign_delete AFTER DELETE ON games_campaign
            FOR EACH ROW EXECUTE FUNCTION delete_entries()""",
    ],
}
_LIFT = {
    "sqlite": [
        f"DROP TRIGGER IF EXISTS {name}"
        for name in ("entry_update", "entry_delete", "campaign_delete")
    ],
    "postgresql": ["DROP FUNCTION IF EXISTS guard_entry, delete_entries CASCADE"],
}


def drop_triggers(*, using: str, plan: Any = None, **signal: Any) -> None:
    if plan:
        _run(using, _LIFT)


def install_triggers(*, using: str, **signal: Any) -> None:
    if "games_entry" in connections[using].introspection.table_names():
        _run(using, _LIFT, _INSTALL)


def _run(using: str, *scripts: dict[str, list[str]]) -> None:
    connection = connections[using]
    with transaction.atomic(using), connection.cursor() as cursor:
        for script in scripts:
            for statement in script[connection.vendor]:
                cursor.execute(statement)
