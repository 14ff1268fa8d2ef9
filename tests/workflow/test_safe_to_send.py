"""What a study writes and prints holds no secret of a URL, and no path of its author's."""

import base64
import hashlib
import lzma
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from shufflelab.common.addresses import public_text, public_url

DATA = ("string,label\n" + "".join(f"{'ab' * n},{n % 2}\n" for n in range(1, 21))).encode()
LOST = """\
from pathlib import Path
from probes import Constant

class Lost(Constant):
    def fit(self, strings, labels):
        Path(__file__).resolve().with_name("lexicon.txt").read_text()
"""


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://ada:pw@example.org/a.csv", "https://example.org/a.csv"),
        ("https://token@example.org:8080/a.csv", "https://example.org:8080/a.csv"),
        ("https://ada:p@w@example.org/a.csv", "https://example.org/a.csv"),
        ("https://ada:p/w#@example.org/a.csv", "https://example.org/a.csv"),
        ("https://example.org/a@b.csv", "https://example.org/a@b.csv"),
        ("https://example.org/a?k=pw&download=1", "https://example.org/a?k=REDACTED&download=1"),
        ("https://example.org/a?cHc=", "https://example.org/a?REDACTED"),
        ("https://example.org/a#key=pw", "https://example.org/a"),
    ],
)
def test_a_url_loses_its_secrets(url, public):
    assert public_url(url) == public_url(public) == public
    assert public_text(f"Cannot read '{url}'.") == f"Cannot read '{public}'."


class Guarded(BaseHTTPRequestHandler):
    def do_GET(self):
        login = f"Basic {base64.b64encode(b'ada:hunter2').decode()}"
        is_allowed = self.headers["Authorization"] == login and "token=sesame" in self.path
        self.send_response(200 if is_allowed else 403)
        self.end_headers()
        self.wfile.write(DATA if is_allowed else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def private_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Guarded) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://ada:hunter2@127.0.0.1:{server.server_port}/data.csv?token=sesame&download=1"
        server.shutdown()


def contents(*folders):
    """Each file, unpacked, with the files that a page carries."""
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        content = path.read_bytes()
        if path.suffix == ".xz":
            content = lzma.decompress(content)
        carried = map(base64.b64decode, re.findall(rb";base64,([\w+/=]+)", content))
        yield path, content + b"".join(carried)


def test_a_study_keeps_passwords_and_paths_to_itself(lab, private_url):
    (lab.folder / "mine.py").write_text(LOST)
    file = {"url": private_url, "sha256": hashlib.sha256(DATA).hexdigest()}
    corpus = {"kind": "labelled", "file": file}
    lab.write(learners=["probes:Constant", "mine:Lost"], corpus=corpus, grid={}, test_size=4)
    done = lab.run(whole=True, code=1)
    assert lab.rows()["status"].tolist() == ["ok", "error"] * 2
    assert "'lexicon.txt' (mine.py, line 6)" in lab.rows()["message"][1]
    assert "code/mine.py, code/probes.py" in done.stderr

    results = lab.folder / "results"
    refused = lab.command("reproduce", results / "study", code=1)
    assert "--data-source" in refused.stderr
    printed = done.stdout + done.stderr + refused.stdout + refused.stderr
    written = dict(contents(results, lab.folder / ".shufflelab", lab.folder / ".snakemake"))
    for place, content in (written | {"printed": printed.encode()}).items():
        assert not re.search(b"hunter2|sesame", content), place
    assert b"token=REDACTED&download=1" in written[results / "study/provenance.json"]
    assert [path for path, content in contents(results) if bytes(lab.folder) in content] == []
