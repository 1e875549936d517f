"""Finding the face on a mesh, by rendering it for the detector."""
