"""Parses and renders the text of posts. Nothing here uses the database."""
