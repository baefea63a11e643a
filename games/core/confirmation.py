from django.core.exceptions import ValidationError

UNCONFIRMED = "unconfirmed"


def require_confirmation(warning: str, *, is_confirmed: bool) -> None:
    """Raise ValidationError with `warning`, if there is one that is not confirmed."""
    if warning and not is_confirmed:
        raise ValidationError(warning, code=UNCONFIRMED)
