"""A choice of picks, with the chosen one's options and odds."""
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Callable, Mapping

from django.utils.translation import gettext

from rules.chance import Odds
from rules.fields import Field
from rules.options import OPTION, read_options
from rules.sheet_rules import Attempt, Options, RollDefinition
from rules.text import DisplayText, Message, RuleError, format_message

FormData = Mapping[str, Any]


def extract_choices(typed: FormData) -> dict[str, str]:
    """A panel's own fields, out of all that a form sent."""
    return {
        name: str(typed[name])
        for name in typed
        if name in ("pick", "opponent") or name.startswith(OPTION)
    }


@dataclass(frozen=True)
class RollSelection:
    picks: dict[str, RollDefinition]
    typed: FormData
    # Options that the GM or a fight has set. They are not offered.
    imposed: Options = field(default_factory=dict)
    # Turns one's own attempt into what is rolled, such as a contest.
    adapt: Callable[[Attempt], Attempt] = lambda attempt: attempt
    is_opposed: bool = False
    sees_secrets: bool = False

    @property
    def key(self) -> str:
        return self.typed.get("pick", "")

    @property
    def pick(self) -> RollDefinition | None:
        return self.picks.get(self.key)

    @property
    def opponent_id(self) -> str:
        can_oppose = self.pick and self.pick.can_oppose
        return self.typed.get("opponent", "") if can_oppose else ""

    @property
    def fields(self) -> list[Field]:
        is_opposed = self.is_opposed or self.opponent_id
        return [
            option
            for option in (self.pick.options if self.pick else ())
            if option.key not in self.imposed
            and not (is_opposed and option.unopposed_only)
        ]

    @cached_property
    def options(self) -> Options:
        """Raises Refusal."""
        defaults = {option.key: option.default for option in self.get_chosen().options}
        return defaults | read_options(self.fields, self.typed) | self.imposed

    def get_chosen(self) -> RollDefinition:
        if not self.pick:
            raise RuleError(Message("Pick something on the sheet to roll."))
        return self.pick

    def attempt(self) -> Attempt:
        return self.adapt(self.get_chosen().attempt(self.options))

    @cached_property
    def obstacles(self) -> dict[str, Message]:
        try:
            return self.get_chosen().find_obstacles(self.options)
        except RuleError:
            return {}

    def calculate_odds_and_summary(self) -> tuple[Odds, DisplayText]:
        """The odds of rolling what is on offer, or why there are none."""
        try:
            offered = self.options | dict.fromkeys(self.obstacles, False)
            attempt = self.adapt(self.get_chosen().attempt(offered))
        except RuleError as refusal:
            return [], refusal.reason
        if self.opponent_id:
            return [], Message(
                "The odds depend on the opponent's sheet, which is private."
            )
        if attempt.has_secret_odds and not self.sees_secrets:
            return [], Message("The odds depend on a number that only the GM knows.")
        return attempt.test.calculate_odds(), ""

    def get_warning(self) -> DisplayText:
        """Return the danger that the roller must confirm, if there is one."""
        try:
            return self.attempt().warning
        except RuleError:
            return ""

    def list_declared(self) -> list[str]:
        """The pick, and each option that the roller set, for the log."""
        pick = self.get_chosen()
        chosen = [
            f"{option.key}={json.dumps(self.options[option.key])}"
            for option in self.fields
            if self.options[option.key] not in (None, False, ())
        ]
        return [f"{format_message(pick.label, gettext)} {pick.hint}".strip(), *chosen]
