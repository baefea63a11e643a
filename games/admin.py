"""Django imports this module to find the admin pages, which register themselves."""
from games.web.admin import campaigns, reports  # noqa: F401
