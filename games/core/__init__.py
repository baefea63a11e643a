"""Helpers that need neither the database nor the other layers.

The dice log's hash chain and its verifier are here, and do not import Django.
"""
