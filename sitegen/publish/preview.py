"""Serves a built site on loopback, and reloads the browser after each change."""

from collections.abc import Callable
from pathlib import Path

from mkdocs.livereload import LiveReloadServer

from sitegen.config import settings
from sitegen.errors import Problems
from sitegen.publish.assemble import FOLDERS

HOST = "127.0.0.1"


class Preview(LiveReloadServer):
    """`rebuild` must not raise on bad input, or requests would wait until it is mended."""

    def __init__(
        self, root: Path, site: Path, port: int, rebuild: Callable[[], None], announce: Callable[[str], None]
    ) -> None:
        super().__init__(self._changed, HOST, port, str(site))
        self.publication, self.rebuild, self.announce = root, rebuild, announce
        self.watched: set[Path] = set()

    def _watch_inputs(self) -> None:
        names = [settings.FILE, *FOLDERS]
        with Problems().collecting():
            names.append(settings.load(self.publication).docs_dir)
        present = {path for name in names if (path := self.publication / name).exists()}
        for path in self.watched - present:
            self.unwatch(str(path))
        for path in present - self.watched:
            self.watch(str(path))
        self.watched = present

    def _changed(self) -> None:
        self._watch_inputs()
        self.rebuild()

    def serve_forever(self, poll_interval: float = 0.5) -> None:
        # By now the port is known and the folders are being watched.
        self.announce(f"http://{HOST}:{self.server_port}/")
        super().serve_forever(poll_interval)

    def run(self) -> None:
        self._watch_inputs()
        try:
            self.serve()  # type: ignore[no-untyped-call]
        finally:
            self.shutdown()
