"""The component identifier, once it is fitted."""
