"""A real model behind llama.cpp's server, whose output nobody scripted."""

import json

import pytest

from support.baleen import openai_client
from support.documents import write_pdf
from support.processes import eventually, free_ports, http, provided, running


@pytest.fixture(scope="module")
def llama_url():
    (port,) = free_ports(1)
    url = f"http://127.0.0.1:{port}"
    model = ["--model", provided("BALEEN_SMALL_MODEL"), "--alias", "smol", "--jinja", "--ctx-size", 4096]
    repeatable = ["--temp", 0, "--parallel", 1, "--n-predict", 128]
    with running(provided("BALEEN_LLAMA_SERVER"), "--host", "127.0.0.1", "--port", port, *model, *repeatable):
        eventually("llama-server to load the model", lambda: http.get(f"{url}/health").ok)
        yield url


@pytest.fixture
def baleen(baleen, llama_url):
    local = {"name": "local", "base_url": f"{llama_url}/v1", "format": "chat"}
    baleen.environment["BALEEN_PROVIDERS"] = json.dumps([local])
    return baleen


def test_answers_from_a_pdf(baleen, tmp_path):
    pdf = write_pdf(
        tmp_path / "harbour.pdf", "The lighthouse of Port Ellis was built in 1873. It is painted green."
    )
    turn = json.loads(
        baleen.run("ask", "When was the lighthouse of Port Ellis built?", "--file", pdf, "--json")
    )
    assert "1873" in turn["answer"]
    assert baleen.call("runs.get", id=turn["run"])["state"] == "done"


def test_the_sdk_streams_from_it(baleen):
    question = [{"role": "user", "content": "What is the capital of France?"}]
    with baleen.serve() as address, openai_client(address) as client:
        assert "local/smol" in [model.id for model in client.models.list()]
        options = {"stream": True, "stream_options": {"include_usage": True}, "max_completion_tokens": 24}
        chunks = list(client.chat.completions.create(model="local/smol", messages=question, **options))
    pieces = [chunk.choices[0].delta.content for chunk in chunks if chunk.choices]
    assert "Paris" in "".join(filter(None, pieces))
    assert 1 < chunks[-1].usage.completion_tokens <= 24
