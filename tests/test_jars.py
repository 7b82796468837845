"""Fetching pinned jars, from a mirror on loopback."""

import errno
import hashlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from droidconc.cache import cached
from droidconc.errors import TargetError
from droidconc.targets.sandbox import jars
from scripts.build import tools

CONTENT = b"not really a jar" * 4096
PIN = jars.Pin(hashlib.sha256(CONTENT).hexdigest(), len(CONTENT), "org.example:thing:1.0")


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/org/example/thing/1.0/thing-1.0.jar":
            self.send_error(404)
            return
        self.server.downloads += 1
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DROIDCONC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def mirror(cache, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.downloads, server.body = 0, CONTENT
        monkeypatch.setenv(jars.MIRROR_VARIABLE, f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_jar_is_downloaded_once_and_then_silently_reused(mirror, capsys):
    [jar] = jars.fetch([PIN])
    assert (jar.name, jar.read_bytes()) == ("thing-1.0.jar", CONTENT)
    assert "thing-1.0.jar" in capsys.readouterr().err

    assert jars.fetch([PIN]) == [jar]
    assert mirror.downloads == 1
    assert capsys.readouterr() == ("", "")


def test_a_terminal_gets_a_progress_bar(mirror, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    jars.fetch([PIN])
    assert "65.5/65.5 kB" in capsys.readouterr().err


def test_concurrent_runs_share_one_download(mirror):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(jars.fetch, [[PIN]] * 4))
    assert [jar.read_bytes() for [jar] in results] == [CONTENT] * 4
    assert mirror.downloads == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [(CONTENT[::-1], "pinned checksum"), (CONTENT[:1000], "cannot download")],
    ids=["altered", "cut short"],
)
def test_a_bad_download_leaves_nothing_and_can_be_retried(mirror, cache, body, message):
    mirror.body = body
    with pytest.raises(TargetError, match=message):
        jars.fetch([PIN])
    assert not list(cache.rglob("*.jar"))

    mirror.body = CONTENT
    assert jars.fetch([PIN])[0].read_bytes() == CONTENT


def test_a_missing_jar_is_named_in_one_line(mirror):
    with pytest.raises(TargetError, match=r"^cannot download org\.example:absent:1 .*DROIDCONC_MAVEN_MIRROR.*$"):
        jars.fetch([PIN._replace(coordinate="org.example:absent:1")])


def test_an_unusable_cache_names_the_setting(mirror, cache):
    cache.write_text("a file, where a folder should be")
    with pytest.raises(TargetError, match="DROIDCONC_CACHE"):
        jars.fetch([PIN])


def test_the_locks_name_each_artifact_once_with_the_framework_last():
    sandbox = jars.read_lock(jars.LOCK)
    artifacts = [pin.coordinate.split(":")[:2] for pin in [*sandbox, *jars.read_lock(tools.LOCK)]]
    assert all(artifacts.count(artifact) == 1 for artifact in artifacts)
    assert sandbox[-1].coordinate.startswith("org.robolectric:android-all-instrumented:")


@pytest.mark.parametrize(
    ("code", "raised", "message"),
    [(errno.ENOSPC, TargetError, "No space.*DROIDCONC_CACHE"), (errno.ENOENT, OSError, "No such")],
)
def test_the_cache_is_blamed_only_for_its_own_failures(cache, code, raised, message):
    def make(_scratch):
        raise OSError(code, os.strerror(code))

    with pytest.raises(raised, match=message):
        cached("scopes/one.json", make)
    assert not list(cache.glob("scopes/[!.]*"))
