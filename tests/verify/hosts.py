"""Loopback servers with the habits of real static hosts."""

import gzip
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

BASE = "/board/"


class Plain(BaseHTTPRequestHandler):
    """As GitHub Pages: a site under a sub-path, a redirect to a folder's trailing slash, and 404.html."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.server.asked.append(self.path)
        if not f"{self.path}/".startswith(BASE):
            return self.reply(404)
        self.answer(unquote(self.path)[len(BASE) :])

    def answer(self, address):
        path = self.server.site / address
        if path.is_dir() and not self.path.endswith("/"):
            return self.reply(301, Location=f"{self.path}/")
        path = path / "index.html" if path.is_dir() else path
        self.send(address, path.read_bytes()) if path.is_file() else self.missing()

    def send(self, address, body):
        self.reply(200, body)

    def missing(self):
        own = self.server.site / "404.html"
        self.reply(404, own.read_bytes() if own.is_file() else b"<h1>Not found</h1>")


class Pretty(Plain):
    """As Cloudflare Pages: .html is redirected away, transfers are compressed, and _headers is not served."""

    def answer(self, address):
        if address.endswith(".html"):
            return self.reply(308, Location=self.path.removesuffix("index.html").removesuffix(".html"))
        if address == "_headers":
            return self.missing()
        super().answer(f"{address}.html" if (self.server.site / f"{address}.html").is_file() else address)

    def send(self, address, body):
        assert "gzip" in self.headers["Accept-Encoding"]
        self.reply(200, gzip.compress(body, 1), Content_Encoding="gzip")


class Encoding(Plain):
    """As Apache with AddEncoding: a .gz file is sent as it stands, and called compressed in transfer."""

    def send(self, address, body):
        self.reply(200, body, **({"Content_Encoding": "gzip"} if address.endswith(".gz") else {}))


class Soft(Plain):
    """As a host in single-page mode: whatever is missing is a page, with status 200."""

    def missing(self):
        self.reply(200, b"<!doctype html><h1>Nothing here</h1>", Content_Type="text/html")


class Flaky(Plain):
    """The first request for some files is refused for now, dropped, or cut short."""

    def send(self, address, body):
        first = self.server.asked.count(self.path) == 1
        if first and address.endswith("manifest.json"):
            return self.reply(503, Retry_After=0)
        if first and address.endswith(".csv"):
            return self.reply(429)
        if not (first and address.endswith((".svg", ".gz"))):
            return self.reply(200, body)
        self.close_connection = True
        if address.endswith(".gz"):
            self.reply(200, body[:20], Content_Length=len(body))


@contextmanager
def serving(site, habits=Plain, certificate=None):
    """The server has the site's `url`, and lists what it was `asked`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), habits) as server:
        server.site, server.asked, server.url = site, [], f"http://127.0.0.1:{server.server_port}{BASE}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http:", "https:")
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
