"""Many runs of one command, and their comparison."""
