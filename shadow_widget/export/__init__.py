"""The scene and its picture, taken out of the widget."""
