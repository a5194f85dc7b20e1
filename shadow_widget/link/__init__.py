"""The conversation with the browser: frames go out as patches, and input and pixels come back."""
