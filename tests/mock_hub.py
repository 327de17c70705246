"""A hub and its storage server on the loopback interface, with faults on demand."""

import hashlib
import ssl
import threading
from collections import defaultdict, namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

REPOSITORY = "owner/model"
Request = namedtuple("Request", "server method file headers")


def is_lfs(file):
    return file.endswith(".safetensors")


def etag(file, content):
    if is_lfs(file):
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, headers=None, body=b"", sent=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            if name not in self.server.hub.omitted_headers:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:sent])

    def send_content(self, content, headers=None, sent=None):
        if "Range" not in self.headers:
            return self.reply(200, headers, content, sent)
        first = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        extent = {"Content-Range": f"bytes {first}-{len(content) - 1}/{len(content)}"}
        return self.reply(206, {**(headers or {}), **extent}, content[first:], sent)

    def do_GET(self):
        hub = self.server.hub
        prefix, _, rest = self.path.partition("/resolve/")
        revision, _, file = (unquote(part) for part in rest.partition("/"))
        server = "hub" if self.server is hub.front else "storage"
        hub.requests.append(Request(server, self.command, file, self.headers))
        commit = hub.refs.get(revision, revision)
        if faults := hub.faults[server, self.command, file]:
            faults.pop(0)(self)
        elif server == "storage":
            self.send_content(hub.commits[commit][file], {"ETag": f'"{"0" * 64}"'})
        elif prefix == "/owner/old-name":
            self.reply(307, {"Location": f"/{REPOSITORY}/resolve/{rest}"})
        elif prefix not in (f"/{REPOSITORY}", "/cache"):
            self.lacks(401, {"X-Error-Code": "RepoNotFound"})
        elif commit not in hub.commits:
            self.lacks(404, {"X-Error-Code": "RevisionNotFound"})
        elif file not in hub.commits[commit]:
            self.lacks(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        else:
            self.serve(commit, file, direct=prefix == "/cache" or hub.mirror_status)

    def do_HEAD(self):
        self.do_GET()

    def lacks(self, status, headers):
        bare_status = self.server.hub.mirror_status
        self.reply(*((bare_status,) if bare_status else (status, headers)))

    def serve(self, commit, file, direct):
        hub = self.server.hub
        content = hub.commits[commit][file]
        tag = f'"{etag(file, content)}"'
        if direct:
            return self.send_content(content, {"X-Repo-Commit": commit, "ETag": tag})
        headers = {"X-Repo-Commit": commit, "X-Linked-Etag": tag}
        path = f"/resolve/{commit}/{file}"
        if not is_lfs(file):
            return self.reply(307, {**headers, "Location": "/cache" + path})
        location = address(hub.storage) + path
        return self.reply(302, {**headers, "X-Linked-Size": len(content), "Location": location})


def address(server):
    scheme = "https" if isinstance(server.socket, ssl.SSLSocket) else "http"
    return f"{scheme}://{server.server_address[0]}:{server.server_port}"


class MockHub:
    def __init__(self, refs, commits, tls=None, storage_host="127.0.0.1"):
        self.refs = refs
        self.commits = commits
        self.requests = []
        # By (server, method, file): functions of the handler that answer the next requests.
        self.faults = defaultdict(list)
        self.omitted_headers = set()
        # A mirror does not redirect, and gives this status alone for whatever it lacks.
        self.mirror_status = None
        self.front = self.start_server("127.0.0.1", tls)
        self.storage = self.start_server(storage_host)
        self.endpoint = address(self.front)

    def start_server(self, host, tls=None):
        server = ThreadingHTTPServer((host, 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.hub = self
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        return server

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        for server in (self.front, self.storage):
            server.shutdown()
            server.server_close()
