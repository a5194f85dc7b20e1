"""Triangles, and what can be learnt from them alone."""
