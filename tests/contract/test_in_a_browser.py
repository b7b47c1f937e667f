"""/docs, and the page of docs/front-end.md, in Chromium."""

import shutil
import sys

import pytest
import requests
from playwright.sync_api import expect

from tests.support.client import RemoteMatch, ok
from tests.support.contract import contract
from tests.support.pages import examples
from tests.support.prefix import behind_a_prefix
from tests.support.servers import ROOT, Process, eventually, free_port
from tests.table.player import launched_browser

PATIENCE = 60_000


@pytest.fixture
def page():
    with launched_browser() as browser:
        page = browser.new_page()
        page.set_default_timeout(PATIENCE)
        crashes = []
        page.on("pageerror", lambda error: crashes.append(error))
        yield page
        browser.close()
    assert crashes == []


def test_the_docs_page_needs_nothing_from_elsewhere_and_can_call_the_api(served, page):
    trouble = []

    def only_ours(route):
        if route.request.url.startswith(f"{served.url}/"):
            route.continue_()
        else:
            trouble.append(route.request.url)
            route.abort()

    page.route("**/*", only_ours)
    page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
    page.goto(f"{served.url}/docs")
    operations = sum(len(item) for item in contract()["paths"].values())
    shown = page.locator(".opblock-tag-section .opblock")
    expect(shown).to_have_count(operations, timeout=PATIENCE)

    scoring = page.locator("#operations-referee-scoreCards")
    scoring.locator(".opblock-summary-control").click()
    scoring.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/v1/games/death-joker/score") as called:
        scoring.get_by_role("button", name="Execute").click()
    assert called.value.json()["points"] == [0, 80]
    expect(scoring.locator(".live-responses-table")).to_contain_text("breakdown", timeout=PATIENCE)
    assert trouble == []


def test_the_three_steps_of_the_docs_page_make_a_move_also_under_a_path_prefix(site, served, page):
    def execute(name, **parameters):
        block = page.locator(f"[id$='-{name}']")
        block.locator(".opblock-summary-control").click()
        block.get_by_role("button", name="Try it out").click()
        for parameter, value in parameters.items():
            block.get_by_placeholder(parameter).fill(value)
        with page.expect_response(lambda answer: answer.request.method == "POST") as called:
            block.get_by_role("button", name="Execute").click()
        return called.value

    url = behind_a_prefix(site, served.url)
    page.goto(f"{url}/docs")
    expect(page.locator(".info ol li")).to_have_count(3, timeout=PATIENCE)
    expect(page.locator(".info")).to_contain_text("cannot show a stream")
    created = execute("createMatch")
    match = RemoteMatch(served, created.json())
    assert created.headers["location"] == f"/cards/v1/matches/{match.id}"

    page.locator(".auth-wrapper .authorize").click()
    form = page.locator(".auth-container", has_text="Bearer")
    form.locator("input").fill(match.tokens[0])
    form.get_by_role("button", name="Apply credentials").click()
    form.get_by_role("button", name="Close").click()
    moved = execute("makeMove", match_id=match.id)
    assert (moved.url, moved.status) == (f"{url}/v1/matches/{match.id}/moves", 200)
    assert moved.json()["events"][0]["card"] == "5C"


def serve_the_guides_page(site, server, port):
    folder = site.folder / "www"
    folder.mkdir()
    shutil.copy(ROOT / "openapi/examples/live.js", folder)
    (folder / "index.html").write_text(examples("docs/front-end.md", "html", server.url)[0])
    command = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", folder, port]
    site.run(Process(command, site.folder / "www.out"))
    eventually(lambda: listens(port), what="the file server")


def listens(port):
    try:
        return requests.get(f"http://127.0.0.1:{port}", timeout=5).ok
    except requests.RequestException:
        return False


def test_the_guides_page_plays_on_through_every_kind_of_break(site, page):
    port = free_port()
    server = site.api(cors_origins=f"http://127.0.0.1:{port}", wait=False)
    site.worker()
    serve_the_guides_page(site, server, port)
    server.ready()
    with page.expect_response("**/v1/matches") as created:
        page.goto(f"http://127.0.0.1:{port}")
    match = RemoteMatch(server.client, created.value.json())
    button, status = page.locator("#moves button").first, page.locator("#status")
    with page.expect_response("**/moves"):
        button.click()

    keys = []

    def lose_the_first_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        if len(keys) > 1:
            return route.continue_()
        route.fetch()
        return route.abort()

    page.route("**/moves", lose_the_first_answer)
    with page.expect_response("**/moves") as repeated:
        button.click()
    assert keys == [keys[0]] * 2
    assert repeated.value.headers["idempotent-replayed"] == "true"
    page.unroute("**/moves")

    button.wait_for()
    server.kill()
    button.click()
    server.start().ready()

    button.wait_for()
    with page.expect_request("**/stream?*"):  # the app comes back to the foreground
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    button.click()

    while "finished" not in status.inner_text():
        page.wait_for_selector("#moves button, #status:has-text('finished')")
        if button.count():
            button.click()
    story = [event["text"] for event in reversed(match.events(0))]
    assert page.locator("#log li").all_inner_texts() == story
    page.reload()
    expect(page.locator("#log li")).to_have_text(story, timeout=PATIENCE)

    ok(match.post("host", "/seats/0/token"))
    expect(status).to_have_text("That token or ticket does not open this match.", timeout=PATIENCE)
