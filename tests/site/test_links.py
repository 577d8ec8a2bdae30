import pytest

from sitegen.errors import InputError
from sitegen.site import files as site
from sitegen.site import links

SITE = {
    "index.html": b'<h1 id="home">',
    "a/index.html": b"<p id='caf\xc3\xa9'><a name=\"old\">",
    "a b.csv": b"",
    "a/b/index.html": b"",
}


def dead(markup, base="/"):
    files = SITE | {"a/b/index.html": f'<p id="here">{markup}'.encode()}
    return [problem.cause for problem in links.dead(links.found_in(files, base), files)]


@pytest.mark.parametrize(
    "link",
    [
        *("", ".", "..", "../", "../..", "../../#home", "../#caf%C3%A9", "../#old", "../../a", "../../a#old", "#here"),
        *("#", "#top", "?sort=1", "../../a%20b.csv", "../../a%20b.csv#row=2", "../index.html?x=1&amp;y=2", "/", "/a/"),
        *("https://example.org/x", "//example.org/x", "mailto:a@example.org", "tel:988", "data:,"),
    ],
)
def test_a_sound_link(link):
    assert dead(f'<a href="{link}">') == []


@pytest.mark.parametrize("link", ["c/", "../#home", "#home", "../../A/", "../../../", "/b/", "../../a%20b.csv/"])
@pytest.mark.parametrize("markup", ['<a href="{}">', "<img alt='' src='{}'>", '<use\nxlink:href="{}"/>'])
def test_a_dead_link_names_its_page(markup, link):
    (cause,) = dead(markup.format(link))
    assert "a/b/index.html links to" in cause


def test_text_about_links_and_other_attributes_are_no_links():
    assert dead("<code>&lt;a href='x'&gt; src=&quot;y&quot;</code><p data-src=\"z\">") == []


def test_under_a_sub_path_only_that_path_is_ours():
    assert dead('<a href="/board/a/"><a href="/blog/">', "/board/") == []
    assert len(dead('<a href="/board/c/">', "/board/")) == 1


@pytest.mark.parametrize("address", ["../x", "/x", "a/../../x", "a\\x", "C:x", ".git/config", "", "INDEX.html"])
def test_an_address_that_escapes_or_collides_is_refused(address):
    (files := site.SiteFiles()).add({"index.html": b""})
    with pytest.raises(InputError):
        files.add({address: b""})


def test_hosting_limits_are_warnings():
    files = site.SiteFiles()
    files.add(dict.fromkeys(map(str, range(20_000)), b""))
    files.hashes |= {str(number): ("", 25_000_000) for number in range(40)}
    assert list(files.hosting_warnings()) == []
    files.add({"big": bytes(25_100_000)})
    found = list(files.hosting_warnings())
    assert all(problem.warning for problem in found)
    assert [problem.cause.partition(";")[0] for problem in found] == [
        *("The site takes 1,025 MB", "The site has 20,001 files", "big takes 25.1 MB")
    ]
