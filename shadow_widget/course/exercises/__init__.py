"""Importing these registers their exercises."""

from . import glsl, method, practice

__all__ = ["glsl", "method", "practice"]
