from collections.abc import Iterator

import pytest

from support.baleen import Baleen
from support.desktop import X11, x11
from support.panel import Panel, session_panel
from support.provider import API_KEY


@pytest.fixture
def baleen(baleen: Baleen) -> Baleen:
    baleen.environment["DEEPSEEK_API_KEY"] = API_KEY
    return baleen


@pytest.fixture
def desktop(baleen: Baleen) -> Iterator[X11]:
    with x11(baleen) as desktop:
        yield desktop


@pytest.fixture
def panel(baleen: Baleen) -> Iterator[Panel]:
    with session_panel(baleen) as panel:
        yield panel
