"""URLs, views, forms, the admin, the socket consumer and the page cache.

A view parses its request, calls `selectors` to read and `actions` or `tasks` to write,
and renders a template. It never writes to the database itself.
"""
