"""The same numbers in Python, by ray casting: what the GPU should draw, and what is true.

Points are in the GPU's coordinates until they are handed to the user.
"""
