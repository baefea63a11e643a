"""The demo campaigns, played through `actions` as users would play them."""
