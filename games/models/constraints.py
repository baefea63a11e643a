from typing import Iterable

from django.db.models import CheckConstraint, Q


def build_choice_constraint(name: str, **choices: Iterable[str]) -> CheckConstraint:
    """Require each field to hold one of its `choices`, which only forms would check."""
    lookups = {f"{field}__in": list(values) for field, values in choices.items()}
    return CheckConstraint(name=name, check=Q(**lookups))
