"""Built sites, served on loopback under a sub-path, and Chromium to visit them."""

import re
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

PREFIX = "/sub/path/"
# The browser's own toolbar is drawn by web pages too, which would double the cost of each new window.
UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    "SpareRendererForSitePerProcess,Translate,MediaRouter,OptimizationHints,HttpsUpgrades,PaintHolding"
)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    f"--disable-features={UNUSED}",
]
# Milliseconds. Generous, so that a busy machine fails no test.
PATIENCE = 30_000
expect.set_options(timeout=PATIENCE)


class Published(NamedTuple):
    root: Path
    base: str


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith(PREFIX):
            return self.send_error(404)
        return super().do_GET()

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX[:-1]))

    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        server.shutdown()


@contextmanager
def without_images(cache):
    """No page loads a picture or PDF, and drawing them is most of a build. The blanks stay out of the shared cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SITEGEN_CACHE", str(cache))
        patch.setattr("sitegen.output.drawing.png", lambda *_: b"")
        patch.setattr("sitegen.output.drawing.pdf", lambda *_: b"")
        yield


@pytest.fixture(scope="module")
def publish(chromium, cli, tmp_path_factory):
    """Builds what a function of `publications` writes, and serves it. Gives its folder and its address."""
    with ExitStack() as servers:

        def build(write, *arguments):
            root = tmp_path_factory.mktemp(write.__name__)
            with without_images(tmp_path_factory.mktemp("cache")):
                write(root, cli, *arguments)
                cli("build", root)
            return Published(root, servers.enter_context(served(root / "site")))

        yield build


@pytest.fixture(scope="module")
def browser(chromium):
    """Not for the whole session: Playwright keeps an event loop running, which other tests would trip over."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def open_site(browser):
    """Opens a page. The test fails if the console shows anything, or a request fails or would leave the site."""
    faults, contexts = [], ExitStack()

    def refuse(route):
        faults.append(f"left the site: {route.request.url}")
        route.abort()

    def open_page(base, address, width=1300, height=800, **options):
        viewport = {"width": width, "height": height}
        context = contexts.enter_context(browser.new_context(viewport=viewport, **options))
        context.route(re.compile(f"^(?!{re.escape(base)})"), refuse)
        context.on("response", lambda got: got.status >= 400 and faults.append(f"{got.status}: {got.url}"))
        context.on("console", lambda message: faults.append(f"console: {message.text}"))
        context.on("weberror", lambda error: faults.append(f"uncaught: {error.error}"))
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.goto(base + address)
        if "explore/" in address and options.get("java_script_enabled", True):
            expect(page.locator("#explorer [role=status]")).not_to_contain_text("Loading")
        if "compare/?" in address and options.get("java_script_enabled", True):
            expect(page.locator("#compare :is(.answer > *, [role=status]:not(:empty))").first).to_be_visible()
        return page

    with contexts:
        yield open_page
    assert not faults
