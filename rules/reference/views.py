"""The rules in our own words, and an odds calculator. The only Django in `rules`."""
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from rules.options import read_options
from rules.system import System
from rules.systems import SYSTEMS
from rules.text import RuleError

MAX_BARS = 150


def _get_system(key: str) -> System:
    if key not in SYSTEMS:
        raise Http404
    return SYSTEMS[key]


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "rules/index.html", {"systems": SYSTEMS.values()})


def show_reference(request: HttpRequest, system_key: str) -> HttpResponse:
    system = _get_system(system_key)
    return render(
        request, f"rules/{system.key}.html", {"system": system, **system.reference}
    )


def show_odds(request: HttpRequest, system_key: str) -> HttpResponse:
    system = _get_system(system_key)
    key = request.GET.get("calculator", "")
    if key not in system.calculators:
        key = next(iter(system.calculators))
    context: dict[str, Any] = {
        "system": system,
        "key": key,
        "odds": [],
        "totals": [],
        "refusal": "",
    }
    calculator = system.calculators[key]
    try:
        test = calculator.test(read_options(calculator.fields, request.GET))
    except RuleError as refusal:
        context["refusal"] = refusal.reason
    else:
        totals = sorted(getattr(test, "calculate_totals", dict)().items())
        context |= {
            "odds": test.calculate_odds(),
            "totals": totals if len(totals) <= MAX_BARS else [],
        }
    return render(request, "rules/odds.html", context)
