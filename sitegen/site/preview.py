"""Serves a built site on loopback, and reloads the browser after each change."""

import html
from collections.abc import Callable
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileSystemEvent, FileSystemEventHandler

from sitegen.config import settings
from sitegen.errors import Problems
from sitegen.site.load import FOLDERS

HOST = "127.0.0.1"
FAILED = (
    '<div role="alert" style="position:fixed;inset:0 0 auto;z-index:999;max-height:50vh;overflow:auto;padding:1em;'
    'background:#8b1a1a;color:#fff;font:16px/1.4 system-ui,sans-serif"><b>The last change did not build. This page is '
    'from before it.</b><pre style="white-space:pre-wrap;color:#fff;background:none;border:0">{}</pre></div>'
)


class Preview(LiveReloadServer, FileSystemEventHandler):
    """`rebuild` gives what went wrong, if anything. If it raised, requests would wait until the input was mended."""

    def __init__(
        self, root: Path, site: Path, port: int, rebuild: Callable[[], str], announce: Callable[[str], None]
    ) -> None:
        super().__init__(self._changed, HOST, port, str(site))
        self.publication = root
        self.rebuild = rebuild
        self.announce = announce
        self.inputs: list[Path] = []
        self.watched: set[Path] = set()
        self.failure = ""
        self.published_at = ""
        self.error_handler = self._not_found

    def _present(self) -> set[Path]:
        return set(filter(Path.exists, self.inputs))

    def _watch_inputs(self) -> None:
        names = [settings.FILE, *FOLDERS]
        with Problems().collecting():
            site = settings.load(self.publication)
            names.append(site.docs_dir)
            self.published_at = site.base_url
        self.inputs = [self.publication / name for name in names]
        present = self._present()
        for path in self.watched - present:
            self.unwatch(str(path))
        for path in present - self.watched:
            self.watch(str(path))
        self.watched = present

    def on_any_event(self, event: FileSystemEvent) -> None:
        """Of the publication's own folder, where an input such as the first release may appear."""
        if self._present() != self.watched:
            with self._rebuild_cond:
                self._want_rebuild = True
                self._rebuild_cond.notify_all()

    def _changed(self) -> None:
        self._watch_inputs()
        self.failure = self.rebuild()

    def _inject_js_into_html(self, content: bytes, epoch: int) -> bytes:
        page: bytes = super()._inject_js_into_html(content, epoch)  # type: ignore[no-untyped-call]
        notice = FAILED.format(html.escape(self.failure)).encode("ascii", "xmlcharrefreplace") if self.failure else b""
        return page + notice

    def _not_found(self, code: int) -> bytes | None:
        if code != 404:
            return None
        page = Path(self.root, "404.html").read_bytes()
        # Its links are whole addresses, which would lead from the preview to the published site.
        if self.published_at:
            page = page.replace(f'href="{html.escape(self.published_at)}'.encode(), b'href="/')
        return self._inject_js_into_html(page, self._visible_epoch)

    def serve_forever(self, poll_interval: float = 0.5) -> None:
        # By now the port is known and the folders are being watched.
        self.announce(f"http://{HOST}:{self.server_port}/")
        super().serve_forever(poll_interval)

    def run(self) -> None:
        self._watch_inputs()
        self.observer.schedule(self, str(self.publication), recursive=False)
        try:
            self.serve()  # type: ignore[no-untyped-call]
        finally:
            self.shutdown()
