"""The rendering interface and its back ends."""
