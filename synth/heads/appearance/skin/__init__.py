"""The skin's colour and relief."""
