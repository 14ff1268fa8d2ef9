"""Downloads, against a server on this machine."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json
from shufflelab.data import archive, download


@pytest.fixture
def serve(monkeypatch):
    """`serve(*answers)` answers requests in turn, the last for ever; gives the URL and the log."""
    monkeypatch.setattr(download, "_PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    answers, asked = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, headers = answers[min(len(asked), len(answers) - 1)]
            asked.append(self.path)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    def start(*given):
        answers.extend(given)
        return f"http://127.0.0.1:{server.server_port}", asked

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield start
        server.shutdown()


def test_a_download_follows_redirects_and_outlasts_two_faults(serve, tiny_archive, tmp_path):
    whole = {"Content-Length": len(tiny_archive)}
    url, asked = serve(
        (503, b"", {}),
        (200, tiny_archive[:999], whole),
        (302, b"", {"Location": "/moved.zip"}),
        (200, tiny_archive, whole),
    )
    progress = []
    archive.fetch(f"{url}/Part1.zip", tmp_path / "Part1.zip", lambda *now: progress.append(now))
    assert (tmp_path / "Part1.zip").read_bytes() == tiny_archive
    assert asked == ["/Part1.zip"] * 3 + ["/moved.zip"]
    assert progress[-1] == (len(tiny_archive),) * 2


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (lambda zipped: (200, zipped[:999], {"Content-Length": len(zipped)}), "cut off", 3),
        (lambda zipped: (200, zipped[:999], {}), "cut off", 3),
        (lambda zipped: (200, b"<!DOCTYPE html><html>Sign in</html>", {}), "HTML page", 1),
        (lambda zipped: (404, b"", {}), "404", 1),
        (lambda zipped: (200, zipped[:200] + bytes(50) + zipped[250:], {}), "damaged", 1),
    ],
)
def test_a_fault_is_named_and_leaves_nothing(serve, tiny_archive, tmp_path, fault, cause, attempts):
    url, asked = serve(fault(tiny_archive))
    with pytest.raises(InputError, match=f"{cause}.*--nsf-source"):
        archive.fetch(f"{url}/Part1.zip", tmp_path / "Part1.zip", lambda *_: None)
    assert len(asked) == attempts
    assert not list(tmp_path.iterdir())


@pytest.mark.usefixtures("serve")
def test_an_unreachable_server_is_named(tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/Part1.zip"
        with pytest.raises(InputError, match="cannot be reached"):
            archive.fetch(url, tmp_path / "Part1.zip", lambda *_: None)
    assert not list(tmp_path.iterdir())


def test_a_study_recovers_from_a_bad_download_and_shares_the_good_one(
    serve, tiny_archive, shufflelab, tmp_path
):
    url, asked = serve((200, b"<html>Busy</html>", {}), (200, tiny_archive, {}))
    study = "corpus: {kind: nsf}\nrepeats: 1\ntest_size: 20\nlearners: [greedy]\n"
    (tmp_path / "small.yaml").write_text(study + "grid: {n: 8, train_size: 20}")
    (tmp_path / "large.yaml").write_text(study + "grid: {n: 8, train_size: 5000}")

    assert "HTML page" in shufflelab("run", "small", "--nsf-source", url, code=1).stderr
    assert "known digest" in shufflelab("run", "small", "--nsf-source", url).stderr
    assert len(read_json(tmp_path / "results/small/provenance.json")["warnings"]) == 2
    refused = shufflelab("run", "large", "--nsf-source", url, code=1)
    assert "5,000 strings of length 8 were asked for" in refused.stderr
    assert len(list(tmp_path.glob(".shufflelab/runs/*/*.json"))) == 1
    assert asked == ["/Part1.zip"] * 2
