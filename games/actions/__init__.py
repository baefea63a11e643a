"""Every write to a campaign.

An action takes the campaign's lock, reloads its viewer and objects, checks permission,
makes the change, and publishes events after the commit. It never reads a request.
"""
