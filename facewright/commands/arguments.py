"""The parser of a command that takes ordinary arguments."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter


def command_parser(command: str, description: str, examples: str) -> ArgumentParser:
    """Return a parser for the `command`, whose help starts with the `description` and ends with the `examples`."""
    return ArgumentParser(
        f"facewright {command}", description=description, epilog=examples, formatter_class=RawDescriptionHelpFormatter
    )
