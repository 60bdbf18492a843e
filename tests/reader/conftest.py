"""A stub of a chat server on loopback, whose replies each test scripts."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import rubricate
from rubricate.errors import ignore


class Asked:
    def __init__(self, handler):
        self.path, self.headers = handler.path, handler.headers
        self.raw = handler.rfile.read(int(handler.headers["Content-Length"])).decode()
        self.body = json.loads(self.raw)
        self.prompt = "\n".join(message["content"] for message in self.body["messages"])
        self.sentences = re.findall(r"^\[\d+\] (.*)$", self.prompt.rpartition("<essay>")[2], re.MULTILINE)
        self.topics = re.findall(r'^Criterion "(\w+)"', self.prompt, re.MULTILINE)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stub, asked = self.server, Asked(self)
        stub.asked.append(asked)
        reply = stub.script.pop(0) if len(stub.script) > 1 else stub.script[0]
        reply = reply(asked) if callable(reply) else reply
        if reply is not None:  # which hangs up
            status, body, headers = reply if isinstance(reply, tuple) else stub.completion(reply)
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(OSError):
                self.send_response(status)
                for name, value in {"Content-Length": len(data), "Retry-After": "0.001", **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

    def log_message(self, *_):
        pass


class Stub(ThreadingHTTPServer):
    """The script's last reply repeats. One is the model's text or JSON, (status, body, headers), or a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.asked, self.script, self.url = [], [self.everywhere(1)], f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def reader(self, model="stub", **settings):
        return rubricate.SecondReader(self.url, model, **settings)

    @staticmethod
    def completion(content, finish_reason="stop", **more):
        message = {"role": "assistant", "content": content if isinstance(content, str | None) else json.dumps(content)}
        return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], **more}, {}

    @staticmethod
    def everywhere(level, comment="A draft by the machine."):
        return lambda asked: {id: {"sentences": [1], "comment": comment, "level": level} for id in asked.topics}

    def knowing(self, essays, rubric, lenience=0):
        """It gives each of these essays the teacher's scores, plus its `lenience`."""

        def reply(asked):
            essay = max(essays, key=lambda own: sum(sentence in own.text for sentence in asked.sentences))
            levels = {id: min(essay.scores[id] + lenience, rubric.scales[id].max) for id in asked.topics}
            return {id: self.everywhere(level)(asked)[id] for id, level in levels.items()}

        return reply


@pytest.fixture(scope="session")
def stub_type():
    return Stub


@pytest.fixture
def stub():
    with Stub() as server:
        yield server


@pytest.fixture
def elsewhere():
    with Stub() as server:
        yield server


@pytest.fixture(autouse=True)
def _no_key_and_short_waits(monkeypatch):
    from rubricate.reader import client

    monkeypatch.delenv("RUBRICATE_READER_KEY", raising=False)
    monkeypatch.setattr(client.openai._base_client, "INITIAL_RETRY_DELAY", 0.001)


@pytest.fixture(scope="session")
def ice():
    return rubricate.Rubric.from_dict(
        {
            "prompt": "Why does ice melt?",
            "topics": [
                {"id": "heat", "description": "Heat melts the ice.", "levels": {"None": 0, "Some": 1, "Full": 2}},
                {"id": "salt", "description": "Salt lowers the freezing point.", "descriptors": {2: "Says how far."}},
                {"id": "neat", "description": "It is tidy.", "manual": True},
            ],
        }
    )


@pytest.fixture(scope="session")
def plain(ice):
    return rubricate.train([], ice, encoder="none")


@pytest.fixture
def read(plain, stub, tmp_path, monkeypatch):
    """Assesses texts with the stub as the reader, and with a cache of their own."""
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path / "cache"))

    def assess(*texts, notify=ignore, **settings):
        essays = texts or ["Heat from the air melts the ice. Salt makes it melt sooner."]
        return plain.with_reader(stub.reader(**settings), notify=notify).assess(essays)

    return assess
