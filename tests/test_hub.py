"""The hub client against a loopback mock, and its cache against huggingface_hub."""

import os
import pty
import random
import ssl
import subprocess
import threading
import time
from pathlib import Path

import huggingface_hub
import pytest
from conftest import BINARY, ROOT
from mock_hub import REPOSITORY, MockHub, etag

PROBE = BINARY.with_name("probe-source")
OLD, NEW = "a" * 40, "b" * 40
WEIGHTS = "model.safetensors"
CONTENT = random.Random(0).randbytes(300_000)
FILES = {"config.json": b'{"v": 2}', "1_Pooling/config.json": b"{}", "empty": b"", WEIGHTS: CONTENT}
CACHE = Path("home/.cache/huggingface/hub")
FOLDER = CACHE / "models--owner--model"
BLOB = FOLDER / "blobs" / etag(WEIGHTS, CONTENT)
PARTIAL = BLOB.with_suffix(".incomplete")
REFS = {"main": NEW, "v1": OLD, "refs/pr/1": OLD}
COMMITS = {NEW: FILES, OLD: {"config.json": b'{"v": 1}', "empty": b""}}


@pytest.fixture
def hub():
    with MockHub(dict(REFS), COMMITS) as mock:
        yield mock


def start(hub, *files, name=REPOSITORY, stderr=subprocess.PIPE, **variables):
    env = {"HF_ENDPOINT": hub.endpoint, "HOME": str(Path("home").absolute()), **variables}
    command = [PROBE, name, *files]
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True)


def finish(process):
    """The commit, then each file's content or None."""
    output, errors = process.communicate(timeout=20)
    assert process.returncode == 0, errors
    commit, *paths = output.splitlines()
    return [commit, *(None if path == "absent" else Path(path).read_bytes() for path in paths)]


def fetch(hub, *files, **options):
    return finish(start(hub, *files, **options))


def refusal(hub, *files, **options):
    process = start(hub, *files, **options)
    errors = process.communicate(timeout=20)[1]
    assert process.returncode == 2, errors
    assert "Fix: " in errors
    return errors


def answer(status, headers=None, body=b""):
    return lambda handler: handler.reply(status, headers, body)


def cut(sent, until=None):
    def fault(handler):
        handler.send_content(CONTENT, sent=sent)
        if until:
            until.wait(10)

    return fault


def break_storage(hub, *faults):
    hub.faults["storage", "GET", WEIGHTS] += faults


def ranges(hub):
    return [request.headers["Range"] for request in hub.requests if request.server == "storage"]


def wait_for_partial(size):
    deadline = time.monotonic() + 10
    while not (PARTIAL.exists() and PARTIAL.stat().st_size == size):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("mirror_status", [None, 403, 404])
def test_a_cached_model_needs_no_request(hub, mirror_status):
    hub.mirror_status = mirror_status
    expected = [NEW, *FILES.values(), None]
    assert fetch(hub, *FILES, "missing") == expected
    hub.requests.clear()
    assert fetch(hub, *FILES, "missing") == expected
    assert not hub.requests
    # A mirror's word is not the hub's.
    assert (FOLDER / ".no_exist" / NEW / "missing").exists() == (mirror_status is None)


def test_files_come_from_the_cached_commit_until_its_ref_is_deleted(hub):
    fetch(hub)
    hub.refs["main"] = OLD
    assert fetch(hub, WEIGHTS) == [NEW, CONTENT]
    (FOLDER / "refs" / "main").unlink()
    assert fetch(hub, WEIGHTS) == [OLD, None]


@pytest.mark.parametrize("revision", ["v1", "refs/pr/1", OLD])
def test_a_revision_can_be_pinned(hub, revision):
    for offline in "01":
        found = fetch(hub, "config.json", name=f"{REPOSITORY}@{revision}", HF_HUB_OFFLINE=offline)
        assert found == [OLD, b'{"v": 1}']


def test_a_renamed_model_is_followed(hub):
    assert fetch(hub, *FILES, name="owner/old-name") == [NEW, *FILES.values()]


def test_a_folder_comes_before_the_hub(hub):
    Path(REPOSITORY).mkdir(parents=True)
    Path(REPOSITORY, "config.json").write_bytes(b"local")
    assert fetch(hub, "config.json", WEIGHTS) == ["", b"local", None]
    assert not hub.requests


def test_offline_uses_only_the_cache(hub):
    assert "HF_HUB_OFFLINE" in refusal(hub, HF_HUB_OFFLINE="1")
    assert not hub.requests
    fetch(hub)
    assert fetch(hub, "config.json", WEIGHTS, HF_HUB_OFFLINE="True")[1:] == [b'{"v": 2}', None]
    assert fetch(hub, WEIGHTS) == [NEW, CONTENT]


def test_an_unreachable_hub_is_not_taken_for_absence(hub):
    fetch(hub)
    hub.mirror_status = 403
    hub.commits = {}
    assert "does not serve" in refusal(hub, "empty")
    hub.stop()
    assert "check the network" in refusal(hub, "empty")


@pytest.mark.parametrize(
    ("variables", "cache"),
    [
        ({"HF_HUB_CACHE": "a", "HF_HOME": "b"}, "a"),
        ({"HF_HOME": "~/b", "XDG_CACHE_HOME": "c"}, "home/b/hub"),
        ({"XDG_CACHE_HOME": "c"}, "c/huggingface/hub"),
    ],
)
def test_the_cache_is_where_the_variables_say(hub, variables, cache):
    fetch(hub, **variables)
    assert Path(cache, FOLDER.name, "refs", "main").read_text() == NEW


def test_huggingface_hub_reads_our_cache(hub):
    fetch(hub, *FILES, "missing")
    for file, content in FILES.items():
        path = huggingface_hub.try_to_load_from_cache(REPOSITORY, file, CACHE)
        assert Path(path).read_bytes() == content
    absence = huggingface_hub.try_to_load_from_cache(REPOSITORY, "missing", CACHE)
    assert absence is huggingface_hub._CACHED_NO_EXIST
    scan = huggingface_hub.scan_cache_dir(CACHE)
    assert not scan.warnings
    assert scan.size_on_disk == sum(map(len, FILES.values()))


def test_we_read_the_cache_of_huggingface_hub():
    # It takes another port of the same host for the hub itself.
    with MockHub(REFS, COMMITS, storage_host="127.0.0.2") as hub:
        options = {"cache_dir": CACHE, "endpoint": hub.endpoint, "token": False}
        for file in FILES:
            huggingface_hub.hf_hub_download(REPOSITORY, file, **options)
        with pytest.raises(huggingface_hub.errors.EntryNotFoundError):
            huggingface_hub.hf_hub_download(REPOSITORY, "missing", **options)
        hub.requests.clear()
        assert fetch(hub, *FILES, "missing") == [NEW, *FILES.values(), None]
        assert not hub.requests


def test_https_trusts_the_named_certificates_and_is_never_left():
    request = "req -x509 -newkey ed25519 -noenc -keyout key -out certificate -subj /CN=mock"
    openssl = [ROOT / "build" / "env" / "bin" / "openssl", *request.split()]
    subprocess.run([*openssl, "-addext", "subjectAltName=IP:127.0.0.1"], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("certificate", "key")
    with MockHub(REFS, COMMITS, tls) as hub:
        assert "certificate" in refusal(hub)
        assert fetch(hub, SSL_CERT_FILE="certificate") == [NEW]
        assert "away from HTTPS" in refusal(hub, WEIGHTS, CURL_CA_BUNDLE="certificate")


@pytest.mark.parametrize(("variables", "token"), [({}, "stored"), ({"HF_TOKEN": "set"}, "set")])
def test_the_token_goes_only_to_the_hub(hub, variables, token):
    CACHE.mkdir(parents=True)
    CACHE.with_name("token").write_text("stored\n")
    fetch(hub, WEIGHTS, **variables)
    sent = {(request.server, request.headers["Authorization"]) for request in hub.requests}
    assert sent == {("hub", f"Bearer {token}"), ("storage", None)}


def test_refusals_have_a_remedy_and_hide_the_token(hub):
    unknown = refusal(hub, name="owner/other", HF_TOKEN="secret")
    assert "no such model" in unknown
    assert "secret" not in unknown + refusal(hub, HF_TOKEN="secret\nX-Header: 1")
    assert 'no branch, tag or commit "v9"' in refusal(hub, name=f"{REPOSITORY}@v9")
    hub.faults["hub", "HEAD", "config.json"] += [answer(403, {"X-Error-Code": "GatedRepo"})]
    assert "accept its terms" in refusal(hub)
    hub.mirror_status = 403
    assert "does not serve" in refusal(hub, name="owner/other")
    assert not CACHE.exists()


def test_passing_faults_are_retried(hub):
    hub.faults["hub", "HEAD", WEIGHTS] += [answer(429, {"Retry-After": 1})]
    break_storage(hub, answer(503, body=b"busy"), answer(408))
    started = time.monotonic()
    assert fetch(hub, WEIGHTS) == [NEW, CONTENT]
    assert time.monotonic() - started > 1.7


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([answer(500)] * 5, "HTTP 500"),
        ([answer(429, {"Retry-After": 3600})], "HTTP 429"),
        ([answer(302, {"Location": WEIGHTS})] * 10, "too many redirects"),
    ],
)
def test_lasting_faults_are_reported(hub, faults, cause):
    break_storage(hub, *faults)
    assert cause in refusal(hub, WEIGHTS)


def test_a_cut_download_resumes_as_long_as_it_advances(hub):
    break_storage(hub, *[cut(1000)] * 5)
    assert fetch(hub, WEIGHTS) == [NEW, CONTENT]
    assert ranges(hub) == [None, *(f"bytes={i}000-" for i in range(1, 6))]


def test_a_server_may_ignore_the_range(hub):
    break_storage(hub, cut(1000), answer(200, body=CONTENT))
    assert fetch(hub, WEIGHTS) == [NEW, CONTENT]


def test_a_stalled_download_times_out(hub):
    release = threading.Event()
    break_storage(hub, lambda _: release.wait(30))
    assert fetch(hub, WEIGHTS, HF_HUB_DOWNLOAD_TIMEOUT="1") == [NEW, CONTENT]
    release.set()


@pytest.mark.parametrize("spoiled", [False, True])
def test_a_killed_download_resumes(hub, spoiled):
    release = threading.Event()
    break_storage(hub, cut(1000, until=release))
    with start(hub, WEIGHTS) as process:
        wait_for_partial(1000)
        process.kill()
    release.set()
    assert not BLOB.exists()
    if spoiled:
        PARTIAL.write_bytes(bytes(1000))
    assert fetch(hub, WEIGHTS) == [NEW, CONTENT]
    assert ranges(hub) == [None, "bytes=1000-", *[None] * spoiled]


def test_two_runs_share_one_download(hub):
    release = threading.Event()
    break_storage(hub, cut(1000, until=release))
    first = start(hub, WEIGHTS)
    wait_for_partial(1000)
    second = start(hub, WEIGHTS)
    assert "Waiting for another process" in second.stderr.readline()
    release.set()
    assert finish(first) == finish(second) == [NEW, CONTENT]
    assert ranges(hub) == [None, "bytes=1000-"]


@pytest.mark.parametrize("server_and_file", [("storage", WEIGHTS), ("hub", "config.json")])
@pytest.mark.parametrize("extra_bytes", [-1, 0, 1])
def test_wrong_content_is_discarded(hub, server_and_file, extra_bytes):
    server, file = server_and_file
    hub.faults[server, "GET", file] += [answer(200, body=bytes(len(FILES[file]) + extra_bytes))]
    assert "wrong size or hash" in refusal(hub, file)
    assert not list(FOLDER.glob(f"blobs/{etag(file, FILES[file])}*"))
    assert fetch(hub, file) == [NEW, FILES[file]]


def test_a_deleted_blob_is_fetched_again(hub):
    fetch(hub, WEIGHTS)
    BLOB.unlink()
    assert fetch(hub, WEIGHTS) == [NEW, CONTENT]


def test_a_mirror_may_omit_headers(hub):
    hub.mirror_status = 404
    hub.omitted_headers = {"ETag", "Content-Length", "X-Repo-Commit"}
    assert "NAME@COMMIT" in refusal(hub)
    assert fetch(hub, *FILES, name=f"{REPOSITORY}@{NEW}") == [NEW, *FILES.values()]


@pytest.mark.parametrize("name", ["../a", "a/b/c", "a--b", "a/b@../c", "a/b@/c", "a/b@", "a b"])
def test_other_names_never_reach_the_hub(hub, name):
    assert "neither a folder nor a hub name" in refusal(hub, name=name)


def test_nothing_escapes_the_cache(hub):
    faults = hub.faults["hub", "HEAD", "config.json"]
    faults.append(answer(200, {"X-Repo-Commit": "../../../escaped"}))
    assert "which commit" in refusal(hub)
    faults.append(answer(200, {"X-Repo-Commit": NEW, "ETag": "../../escaped"}, b'{"v": 2}'))
    assert "outside the model" in refusal(hub, "../../../escaped")
    assert not list(Path().rglob("escaped*"))
    (FOLDER / "refs" / "main").write_text("../..")
    assert fetch(hub) == [NEW]


def test_progress_is_drawn_on_a_terminal(hub):
    break_storage(hub, cut(1000))  # The pause before the retry outlasts the first redraw.
    screen, terminal = pty.openpty()
    fetch(hub, WEIGHTS, stderr=terminal)
    os.close(terminal)
    assert b"MB/s" in os.read(screen, 4096)
    os.close(screen)


def test_libcurl_is_not_loaded_for_a_cached_model(hub):
    for loaded in (True, False):
        errors = start(hub, "config.json", LD_DEBUG="files").communicate(timeout=20)[1]
        assert ("libcurl" in errors) == ("libcrypto" in errors) == loaded
