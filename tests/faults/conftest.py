from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


@pytest.fixture
def tmp_path():
    """These tests use a real disk, even where `./test` keeps the others' files in memory."""
    with TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder).resolve()
