"""Converts whole campaigns to and from files: exports, imports and books."""
