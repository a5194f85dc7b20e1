"""Where lights and cameras should look. Pure numpy, in the user's coordinates."""
