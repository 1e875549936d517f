import pytest
from hypothesis import settings

from facewright.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail, and returns its message."""

    def run(*arguments):
        assert main([str(argument) for argument in arguments]) != 0
        output = capsys.readouterr()
        assert output.out == ""
        return output.err

    return run
