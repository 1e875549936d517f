"""Learning to refine a detection's points, landmarks and pose."""
