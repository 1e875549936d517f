"""Points, landmarks and pose, refined from a detector's rough ones."""
