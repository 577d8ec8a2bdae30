"""The preview notices new inputs, and says in the browser when a build has failed."""

import queue
import subprocess
import threading
import urllib.error
import urllib.request

import pytest

from sitegen.site.made_with import TEMPLATES
from sitegen.site.preview import FAILED, Preview
from tests.site.sample import write

# Straight to the loopback server, whatever proxy is set.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def test_a_new_folder_is_noticed_and_a_failure_is_shown_until_it_is_mended(tmp_path):
    write(tmp_path / "board/mkdocs.yml", "site_name: Synthetic\nsite_url: https://example.org/b\nplugins: [sitegen]\n")
    write(tmp_path / "site/index.html", "<body>The last good page</body>")
    write(tmp_path / "site/404.html", '<body>Our own 404 <a href="https://example.org/b/releases/">')
    heard, outcomes = queue.Queue(), iter(["Unknown key '<titel>'"])

    def rebuild():
        heard.put("rebuilt")
        return next(outcomes, "")

    def get(address=""):
        with OPENER.open(url + address, timeout=60) as response:
            return response.read().decode()

    preview = Preview(tmp_path / "board", tmp_path / "site", 0, rebuild, heard.put)
    (thread := threading.Thread(target=preview.run, daemon=True)).start()
    try:
        url = heard.get(timeout=60)
        assert "did not build" not in get()
        for name, failed in (("templates/footer.html", True), ("releases/v1/manifest.json", False)):
            write(tmp_path / "board" / name, "")
            assert heard.get(timeout=60) == "rebuilt"
            assert "The last good page" in (page := get()) and ("&lt;titel&gt;" in page) == failed
        with pytest.raises(urllib.error.HTTPError) as missing:
            get("nowhere/")
        assert b'Our own 404 <a href="/releases/">' in missing.value.read()
    finally:
        preview.shutdown()
        thread.join(60)


def test_the_sites_own_styles_leave_the_error_readable(tmp_path, chromium):
    styles = (TEMPLATES / "assets/site.css").read_text(encoding="utf-8")
    looks = "getComputedStyle(document.querySelector('pre'))"
    script = f"<script>document.title = {looks}.color + ' on ' + {looks}.backgroundColor</script>"
    write(tmp_path / "page.html", f"<style>{styles}</style>{FAILED.format('An error')}{script}")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}/profile"]
    shown = subprocess.run([chromium, *flags, "--dump-dom", (tmp_path / "page.html").as_uri()], capture_output=True)
    # Transparent, so that the banner's dark red shows through.
    assert b"<title>rgb(255, 255, 255) on rgba(0, 0, 0, 0)</title>" in shown.stdout
