"""Who a viewer is, what they may see, and what they may do.

`visibility` has the querysets, `lookups` fetches one visible object or raises Http404,
and the permission modules raise PermissionDenied with a reason for the user.
"""
