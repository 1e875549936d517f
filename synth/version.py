"""The release, which datasets record because another may draw the same scene differently."""

VERSION = "0.1.0"
