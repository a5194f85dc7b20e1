"""What the user sets: meshes, lights, a camera and the scene's options, as validated traits."""
