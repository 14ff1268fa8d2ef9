"""Downloads, against a server on this machine."""

import gzip
import hashlib
import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json
from shufflelab.data import archive, download
from shufflelab.data.nsf import KNOWN_DIGESTS


@pytest.fixture
def serve(monkeypatch):
    """`serve(*answers)` answers requests in turn, the last for ever; gives the URL and the log."""
    monkeypatch.setattr(download, "_PAUSES", (0, 0))
    monkeypatch.setattr(archive, "DEFAULT_SOURCES", [])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    answers, asked = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, headers = answers[min(len(asked), len(answers) - 1)]
            asked.append(self.path)
            self.send_response(status)
            for name, value in headers.items() if isinstance(headers, dict) else headers:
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


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        for name, member in members.items():
            packed.writestr(name, member)
    return content.getvalue()


def with_directory_byte(content, offset, value):
    """The zip file with a byte of its first directory entry changed: 8 flags, 10 the method."""
    at = content.index(b"PK\x01\x02") + offset
    return content[:at] + bytes([value]) + content[at + 1 :]


def ignore(done, total):
    pass


def test_a_download_follows_redirects_and_outlasts_two_faults(serve, tiny_archive, tmp_path):
    whole = {"Content-Length": len(tiny_archive)}
    url, asked = serve(
        (202, b"wait", {}),
        (200, tiny_archive[:999], whole),
        (302, b"moved", {"Location": "/moved.zip", "Content-Encoding": "gzip"}),
        (200, tiny_archive, whole),
    )
    progress = []
    archive.fetch_part(url, "Part1.zip", tmp_path / "Part1.zip", lambda *now: progress.append(now))
    assert (tmp_path / "Part1.zip").read_bytes() == tiny_archive
    assert asked == ["/Part1.zip"] * 3 + ["/moved.zip"]
    assert progress[-1] == (len(tiny_archive),) * 2


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (lambda part: (200, part[:999], {"Content-Length": len(part)}), "cut off", 3),
        (lambda part: (200, part[:999], {}), "cut off", 3),
        (lambda part: (200, b"<!DOCTYPE html><html>Sign in</html>", {}), "HTML page", 1),
        (lambda part: (404, b"", {}), "404", 1),
        (lambda part: (408, b"", {"Retry-After": "soon"}), "408", 3),
        (lambda part: (429, b"", {"Retry-After": 3600}), "a wait of 3600 s", 1),
        (lambda part: (200, part, [("Content-Length", n) for n in (5, 6)]), "Length", 1),
        (lambda part: (200, part, {"Content-Length": 10**10}), "over the limit", 1),
        (lambda part: (200, with_directory_byte(part, 10, 9), {}), "Deflate64", 1),
        (lambda part: (200, with_directory_byte(part, 8, 1), {}), "encrypted", 1),
        (lambda part: (200, part[:200] + bytes(50) + part[250:], {}), "damaged", 1),
    ],
)
def test_a_fault_is_named_and_leaves_nothing(serve, tiny_archive, tmp_path, fault, cause, attempts):
    url, asked = serve(fault(tiny_archive))
    with pytest.raises(InputError, match=f"{cause}.*--nsf-source"):
        archive.fetch_part(url, "Part1.zip", tmp_path / "Part1.zip", ignore)
    assert len(asked) == attempts
    assert not list(tmp_path.iterdir())


@pytest.mark.usefixtures("serve")
def test_an_unreachable_server_is_named(tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/Part1.zip"
        with pytest.raises(InputError, match="cannot be reached"):
            archive.fetch_part(url, "Part1.zip", tmp_path / "Part1.zip", ignore)
    assert not list(tmp_path.iterdir())


def test_retry_after_is_obeyed_and_a_repeated_length_accepted(
    serve, tiny_archive, tmp_path, monkeypatch
):
    pauses = []
    monkeypatch.setattr(download.time, "sleep", pauses.append)
    twice = [("Content-Length", len(tiny_archive))] * 2
    url, _ = serve((503, b"", {"Retry-After": 7}), (200, tiny_archive, twice))
    archive.fetch_part(url, "Part1.zip", tmp_path / "Part1.zip", ignore)
    assert (pauses, (tmp_path / "Part1.zip").read_bytes()) == ([7], tiny_archive)


def test_the_default_addresses_are_tried_in_order_but_never_for_a_named_one(
    serve, tiny_archive, tmp_path
):
    gone = (404, b"", {})
    url, asked = serve(gone, (200, zipped({"Part1.zip": tiny_archive}), {}), gone)
    archive.DEFAULT_SOURCES += [f"{url}/old", f"{url}/new.zip", f"{url}/copy.zip"]
    part = tmp_path / "Part1.zip"
    assert archive.fetch_part(None, "Part1.zip", part, ignore) == f"{url}/new.zip"
    assert part.read_bytes() == tiny_archive
    with pytest.raises(InputError, match="404"):
        archive.fetch_part(f"{url}/mine/", "Part1.zip", part, ignore)
    assert asked == ["/old/Part1.zip", "/new.zip", "/mine/Part1.zip"]
    with pytest.raises(InputError, match=r"(?s)old/Part1.zip: .*new.zip: .*copy.zip: "):
        archive.fetch_part(None, "Part1.zip", part, ignore)


def test_a_part_is_cut_from_a_zip_of_all_years(tmp_path):
    early, late = (
        "x/Corpus/Part1/awards_1994/a9400001.txt",
        "x/Corpus/Part 2/awards_1995/a9500001.txt",
    )
    (tmp_path / "all.zip").write_bytes(zipped({early: "a", late: "b", "x/README": "c"}))
    part = tmp_path / "cache/Part2.zip"
    archive.fetch_part(tmp_path / "all.zip", "Part2.zip", part, ignore)
    with zipfile.ZipFile(part) as members:
        assert (members.namelist(), members.read(late)) == ([late], b"b")
    with pytest.raises(InputError, match="no NSF award files of 2000 to 2003"):
        archive.fetch_part(tmp_path / "all.zip", "Part3.zip", part.with_stem("Part3"), ignore)
    assert list(part.parent.iterdir()) == [part]


def test_every_year_has_a_digest():
    assert list(KNOWN_DIGESTS) == [year for years in archive.PART_YEARS.values() for year in years]


def test_a_corpus_file_is_kept_only_with_the_right_digest(serve, tmp_path):
    content = gzip.compress(b"ab,1\nba,0\n")
    digest, first = hashlib.sha256(content).hexdigest(), tmp_path / "first.gz"
    url, _ = serve((200, content, {"Content-Encoding": "gzip"}))
    download.fetch_file(f"{url}/a.csv.gz", digest, first, ignore)
    download.fetch_file(first, digest.upper(), tmp_path / "second.gz", ignore)
    for origin in (first, f"{url}/a.csv.gz"):
        with pytest.raises(InputError, match=f"SHA-256 is {digest}.*--data-source"):
            download.fetch_file(origin, "0" * 64, tmp_path / "third.gz", ignore)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content] * 2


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
