"""Every read that a page needs, such as the timeline, the dashboard or a search.

A selector takes a viewer, and starts from the querysets of `access.visibility`. It
never writes to the database.
"""
