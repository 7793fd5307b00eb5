"""A designer's work from start to end, in a real browser and against the real command."""

import http.client
import re
import shlex
import signal
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import bigday_sim
from support import finish, start, write
from workbench.browser import needs_browser, new_page

MARKUP = "<img src=x onerror=nowhere()>`${nowhere()}`</script>"
HOUSE = """
    # Our house rules.
    [options]
    start_money = [2, 3, 4, 5]
"""


@contextmanager
def workbench(flags="", games=48):
    """Gives its address. It must stop at Ctrl-C, with no traceback at any time."""
    process = start(f"workbench --no-browser --port 0 --players 4 --games {games} --check adept:learn=200 {flags}")
    try:
        yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline() or process.stderr.read())[0]
        if sys.platform != "win32":
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in finish(process, code=130)[1]
    finally:
        process.kill()


@pytest.fixture
def page():
    with new_page() as page:
        yield page


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def screen(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def cell(page, row, column):
    return page.locator(f'.ag-row[row-index="{row}"] [col-id="{column}"]')


def type_into(page, row, column, text):
    cell(page, row, column).click()
    page.keyboard.press("Enter")
    cell(page, row, column).locator("input").fill(text)
    page.keyboard.press("Enter")


def light(page, card):
    return page.locator(".lights tr", has=page.get_by_role("rowheader", name=card)).locator("td")


def download(page, where, name):
    with page.expect_download() as coming:
        press(where, name)
    return Path(coming.value.path())


def rerun(cli, where):
    """The command that the page shows."""
    return cli(*shlex.split(where.locator(".command").last.inner_text())[1:], "--json").json


@needs_browser
def test_a_card_is_broken_mended_and_saved_across_a_restart(page, cli):
    house = Path(write("house.toml", HOUSE))
    before, verdict = house.read_text(), page.get_by_role("region", name="Verdict")
    with workbench("--rules house.toml", games=2400) as address:
        page.goto(address)
        cell(page, 0, "points").click()
        page.keyboard.type("2")
        expect(page.locator(".reading")).to_contain_text("gains a heart and 2 points")
        page.keyboard.type("0\n")
        expect(light(page, "Cake")).to_contain_text(re.compile("✖ decides too many games.*was"))
        expect(verdict.get_by_role("table", name="What changed")).to_contain_text("cards.Cake.points")
        expect(verdict).to_contain_text("reconstruction")

        expect(verdict).to_contain_text("Strong play at 4 players")
        again = rerun(cli, verdict)
        cake = next(card for card in again["strong"]["cards"] if card["name"] == "Cake")
        assert f"{100 * cake['swing']:+.1f} ±" in light(page, "Cake").inner_text()
        assert "Cake decides too many games" in download(page, verdict, "Download the report").read_text("utf-8")
        press(verdict, "Mend")
        mended = verdict.get_by_role("status", name="Mended")
        expect(mended).to_contain_text(re.compile(r"Cake: \d+ points?, not 20"))
        points = int(re.search(r"Cake: (\d+)", mended.inner_text())[1])
        expect(cell(page, 0, "points")).to_have_text(str(points))
        expect(light(page, "Cake")).to_contain_text(re.compile(r"^(?!.*decides too many).*±"))
        press(page, "Undo")
        expect(cell(page, 0, "points")).to_have_text("20")
        press(page, "Redo")

        versions = screen(page, "Versions")
        versions.get_by_label("Name for the current rules").fill(MARKUP)
        page.keyboard.press("Enter")
        press(versions.get_by_role("group", name=MARKUP), "Pin")
        expect(verdict).to_contain_text(f"against “{MARKUP}”")
        screen(page, "Cards")
        type_into(page, 1, "measure", "dres")
        expect(cell(page, 1, "reading")).to_contain_text("did you mean 'dress'?")
        expect(cell(page, 1, "measure")).to_have_class(re.compile("fault"))
        expect(verdict).to_contain_text("There is no verdict")
        assert "±" not in verdict.inner_text()
        press(page, "Save")
        expect(page.get_by_text("Correct this first")).to_be_visible()
        assert "Another workbench" in cli("workbench --rules house.toml --no-browser --port 0", code=2).err
        assert house.read_text() == before

    with workbench("--rules house.toml") as address:
        page.goto(address)
        expect(cell(page, 1, "measure")).to_have_text("dres")
        press(page, "Undo")
        expect(light(page, "Cake")).to_contain_text("±")
        cell(page, 2, "cash").click()
        page.keyboard.type("2")  # with no Enter
        press(page, "Save")
        expect(page.get_by_text("Saved house.toml.")).to_be_visible()
        saved = bigday_sim.load_rules(house)
        assert (saved["cards.Cake.points"], saved["cards.Photo.cash"]) == (points, 2)
        assert house.read_text().startswith("# Our house rules.\n[options]\nstart_money = ")

        house.write_text(elsewhere := before.replace("[2, 3, 4, 5]", "7"))
        press(screen(page, "Versions").get_by_role("group", name="Start"), "Restore")
        press(page, "Save")
        expect(page.get_by_text("Nothing was saved")).to_be_visible()
        assert house.read_text() == elsewhere
        press(page, "Load the files again")
        expect(screen(page, "Sheet").get_by_label("Starting money")).to_have_value("7")


@needs_browser
def test_a_deck_and_a_sheet_are_typed_pasted_imported_and_exported(page):
    with workbench() as address:
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.goto(address)
        cards, messages = screen(page, "Cards"), page.locator(".message")
        files = {
            "bad.csv": ("name,measure\nFeast,fod\n", "bad.csv, row 2"),
            "huge.csv": ("x" * 1_000_001, "at most 1,000,000 bytes"),
            "good.csv": ("Name;Measure\nFeast;food\nBand;dj\n", "the 2 cards of good.csv"),
        }
        for name, (content, says) in files.items():
            with page.expect_file_chooser() as choosing:
                press(cards, "Import a deck")
            choosing.value.set_files(write(name, content))
            expect(messages.filter(has_text=says)).to_be_visible()
        expect(cell(page, 1, "name")).to_have_text("Band")

        page.evaluate("text => navigator.clipboard.writeText(text)", f"{MARKUP}\tguests\t3\r\nPews\tchapel_rows\r\n")
        cell(page, 2, "name").click()
        page.keyboard.press("ControlOrMeta+V")
        expect(cell(page, 2, "reading")).to_contain_text("most guests gains a heart and 3 points")
        cell(page, 1, "name").click()
        press(cards, "Remove this card")
        expect(cell(page, 1, "name")).to_have_text(MARKUP)
        cell(page, 0, "name").click()
        for key in "Tab", "Enter":  # out of the grid, to the first example
            page.keyboard.press(key)
        expect(cell(page, 3, "name")).to_have_text("Live Band")
        page.reload()
        expect(light(page, MARKUP)).to_contain_text("±")
        assert not page.locator('img[src="x"]').count()
        download(page, cards, "Export the deck").replace("exported.csv")

        sheet = screen(page, "Sheet")
        points = sheet.get_by_role("group", name="chapel row 6").get_by_label("points")
        points.fill("lots"), points.press("Enter")
        expect(sheet).to_contain_text("must be a whole number, not 'lots'")
        points.fill("77"), points.press("Enter")
        expect(sheet.get_by_role("img")).to_contain_text("77")
        press(sheet, "Add a chapel row")
        expect(sheet.get_by_role("group", name="chapel row 7").get_by_label("points")).to_have_value("77")
        sheet.get_by_label("Order of picks").click()
        page.get_by_role("option", name="snake").click()
        expect(page.get_by_role("region", name="Verdict")).to_contain_text("options.draft")
        rules = bigday_sim.load_rules(download(page, screen(page, "Versions"), "Download the rules"))
        assert (rules["options.draft"], rules["chapel.rows.6.points"]) == ("snake", 77)
        assert list(rules.model.meanings()) == ["Feast", MARKUP, "Pews", "Live Band"]
        assert bigday_sim.load_rules(cards="exported.csv")["cards"] == rules["cards"]

        page.set_viewport_size({"width": 380, "height": 700})
        for name in page.get_by_role("tab").all_inner_texts():
            expect(screen(page, name)).to_be_visible()
            page.wait_for_function("document.documentElement.scrollWidth <= 380")


@needs_browser
def test_a_tournament_an_analysis_and_a_game(page, cli):
    with workbench() as address:
        page.goto(address)
        tournament = screen(page, "Tournament")
        tournament.get_by_label("Games").fill("lots")
        press(tournament, "Play the tournament")
        expect(tournament.get_by_role("alert")).to_contain_text("'lots'")
        tournament.get_by_role("checkbox", name="random").click()
        tournament.get_by_label("Games").fill("2k")
        press(tournament, "Play the tournament")
        expect(tournament.get_by_alt_text("final scores")).to_be_visible()
        rates = {bot["name"]: f"{bot['win_rate']:.1%}" for bot in rerun(cli, tournament)["bots"]}
        assert len(rates) == 5 and rates["balanced"] in tournament.locator("tr", has_text="balanced").first.inner_text()

        analysis = screen(page, "Analysis")
        analysis.get_by_label("Games").fill("100")
        analysis.get_by_label("Playtest scores").fill("P1\tP2\n52\tmany\n")
        press(analysis, "Analyse")
        expect(page.locator(".message")).to_contain_text("The pasted table")
        analysis.get_by_label("Playtest scores").fill("Ann\tBo\tSpass\n" + "52\t61\t4\n58\t49\t3\n" * 3)
        press(analysis, "Analyse")
        expect(analysis.get_by_role("alert")).to_contain_text("the numbers under Spass are unlike the others")
        press(analysis, "The players are Ann and Bo")
        expect(analysis.get_by_label("Read them as")).to_have_value("scores=Ann,Bo")
        expect(analysis.get_by_alt_text("How often each part of the sheet is filled")).to_be_visible()
        expect(analysis).to_contain_text("The 6 playtests look most like")
        expect(analysis).to_contain_text("Read 6 games of 2 players: scores from columns Ann and Bo")
        expect(analysis.locator(".command")).to_contain_text("--read-as scores=Ann,Bo")
        analysis.get_by_label("Playtest scores").fill("P1\tP2")
        expect(analysis.get_by_label("Read them as")).to_have_value("")

        table = screen(page, "Play")
        table.get_by_label("Seed").fill("3")
        press(table, "New game")
        press(table, "green 5")
        press(table, "Use it on money")
        expect(table.locator(".own-sheet")).to_contain_text("5 of 5 dollars")
        press(table, "Take back my move")
        expect(table.locator(".own-sheet")).to_contain_text("0 of 0 dollars")
        press(table, "Hint")
        expect(table).to_contain_text("playouts of each by adept")
        while (chosen := next_control(page)).evaluate("each => !each.matches('.review')"):
            page.keyboard.press("Enter")
            page.wait_for_function("each => each !== document.activeElement", arg=chosen)
        page.keyboard.press("Enter")
        expect(table.get_by_alt_text("chance of winning, move by move")).to_be_visible()
        record = bigday_sim.replay(download(page, table, "Download the record"))
        assert record.position.over and f"Seat 0: {record.position.scores[0]} points" in table.inner_text()
        assert rerun(cli, table)[0]["over"]

        press(screen(page, "Cards"), "Big Spender")
        for name in "Tournament", "Analysis", "Play":
            expect(screen(page, name)).to_contain_text("Out of date")


def next_control(page):
    """The game keeps the focus on what comes next, so that Enter alone plays it."""
    return page.wait_for_function("document.activeElement.closest('.die, .own-sheet button, .uses button, .review')")


def test_only_the_workbenchs_own_page_is_answered(cli):
    with workbench() as address:
        port = urlsplit(address).port

        def status(path="/", method="GET", **headers):
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request(method, path, headers={key.replace("_", "-"): value for key, value in headers.items()})
            with connection.getresponse() as response:
                return response.status

        assert status() == status(Host=f"localhost:{port}") == status(Origin=address) == 200
        assert (status(Host=f"other.example:{port}"), status(Origin="http://other.example")) == (400, 403)
        assert status(Sec_Fetch_Site="cross-site") == status(Sec_Fetch_Site="same-site") == 403
        assert status(method="POST", Content_Length="2000000") == 413
        socket = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
        socket |= {"path": "/_nicegui_ws/socket.io/?EIO=4&transport=websocket", "Sec_WebSocket_Key": "A" * 22 + "=="}
        assert (status(**socket, Origin=address), status(**socket, Origin="http://other.example")) == (101, 403)
        assert status(**socket, Host=f"other.example:{port}", Origin=f"http://other.example:{port}") == 400
        assert f"--port {port} is in use" in cli(f"workbench --no-browser --port {port}", code=2).err
