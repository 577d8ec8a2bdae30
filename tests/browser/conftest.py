"""Built sites, served on loopback under a sub-path, and Chromium to visit them."""

import re
import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import publications

PREFIX = "/sub/path/"
FLAGS = ["--disable-background-networking", "--disable-component-update"]
# Milliseconds. Generous, so that a busy machine fails no test.
PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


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
    """No page loads a chart's file, and drawing them is most of a build. The blanks stay out of the shared cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SITEGEN_CACHE", str(cache))
        patch.setattr("sitegen.output.drawing.png", lambda *_: b"")
        patch.setattr("sitegen.output.site.Site.picture", lambda site, board, exhibit: "")
        yield


@pytest.fixture(scope="session")
def site(chromium, cli, tmp_path_factory):
    root = tmp_path_factory.mktemp("showcase")
    with without_images(tmp_path_factory.mktemp("cache")):
        publications.showcase(root, cli)
    return root / "site"


@pytest.fixture(scope="session")
def base(site):
    with served(site) as address:
        yield address


@pytest.fixture
def clinicians(chromium, reference, cli, tmp_path):
    publications.start(root := tmp_path / "publication")
    shutil.copytree(reference / "vera-clinicians", root / "results" / "vera", ignore=shutil.ignore_patterns("expected"))
    with without_images(tmp_path / "cache"):
        cli("build", root)
    with served(root / "site") as address:
        yield address


@pytest.fixture(scope="module")
def unaddressed(chromium, cli, tmp_path_factory):
    """A site with no `site_url`, and a folder for somebody else's article."""
    publications.start(root := tmp_path_factory.mktemp("unaddressed"))
    publications.dump(root / "mkdocs.yml", {k: v for k, v in publications.SETTINGS.items() if k != "site_url"})
    publications.invent(root, "seven", publications.CROWD[-7:])
    with without_images(tmp_path_factory.mktemp("cache")):
        cli("build", root)
    with served(root / "site") as address:
        yield address, tmp_path_factory.mktemp("article")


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

    def open_page(base, address, width=1300, **options):
        context = contexts.enter_context(browser.new_context(viewport={"width": width, "height": 800}, **options))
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


@pytest.fixture
def visit(open_site, base):
    return partial(open_site, base)
