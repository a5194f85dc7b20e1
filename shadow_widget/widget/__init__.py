"""What users hold: the widget, its shaders and its controls."""
