"""Live updates: the events that actions publish, and the frames sent to sockets.

Nothing here writes to the database.
"""
