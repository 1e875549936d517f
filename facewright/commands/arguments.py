"""The parser of a command that takes ordinary arguments."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter


def command_parser(command: str, description: str, examples: str) -> ArgumentParser:
    return ArgumentParser(
        f"facewright {command}", description=description, epilog=examples, formatter_class=RawDescriptionHelpFormatter
    )
