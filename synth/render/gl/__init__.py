"""The parts of the pyrender back end. Importing them needs system GL, so only `render.opengl` does, on first use."""
