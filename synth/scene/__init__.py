"""What an image shows: camera, pose, lights, backgrounds and effects, and sweeps over them."""
