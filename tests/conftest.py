from collections.abc import Iterator
from pathlib import Path

import pytest

from support.baleen import Baleen
from support.provider import Provider, scripted_provider


@pytest.fixture
def provider() -> Iterator[Provider]:
    with scripted_provider() as provider:
        yield provider


@pytest.fixture
def baleen(tmp_path: Path, provider: Provider) -> Baleen:
    """Not yet started, and with no key. Its DeepSeek is the scripted provider."""
    return Baleen(tmp_path, provider.url)
