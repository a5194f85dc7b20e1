"""Turns a scene into a frame: plain data that tells the browser which passes there are and what they draw."""
