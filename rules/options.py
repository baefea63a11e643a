from typing import Any, Mapping, Sequence

from rules.fields import Field
from rules.sheet_rules import Options
from rules.text import Message, RuleError

# What an option's name starts with in a form.
OPTION = "option."


def read_options(fields: Sequence[Field], typed: Mapping[str, Any]) -> Options:
    options = {}
    for field in fields:
        try:
            options[field.key] = field.read(typed, OPTION + field.key)
        except RuleError as refusal:
            reason = Message("{name}: {what}", name=field.label, what=refusal.reason)
            raise RuleError(reason) from None
    return options
