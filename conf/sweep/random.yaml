# Random draws of everything: the scene as it stands.
{}
