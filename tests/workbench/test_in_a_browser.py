"""A designer's work from start to end, in a real browser and against the real command."""

import http.client
import re
import shutil
import stat
import sys
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

import bigday_sim
from support import DATA, EXPANSION, ROOT, write
from workbench.browser import needs_browser
from workbench.firefox import DOWN, ENTER, needs_firefox, new_firefox
from workbench.pages import (
    PHONE,
    cell,
    download,
    light,
    new_game,
    paste,
    play_to_the_end,
    press,
    rerun,
    screen,
    type_into,
    workbench,
)

MARKUP = "<img src=x onerror=nowhere()>`${nowhere()}`</script>"
HOUSE = """
    # Our house rules.
    [options]
    start_money = [2, 3, 4, 5]
"""
SHORT_GAME = """
    [options]
    max_rounds = 2

    [[cards]]
    name = "Nest Egg"
    measure = "money"
    points = 9
"""


@needs_browser
def test_a_card_is_broken_mended_and_saved_across_a_restart(page, cli):
    house = Path(write("house.toml", HOUSE))
    before, verdict = house.read_text(), page.get_by_role("region", name="Verdict", exact=True)
    bar = page.get_by_role("region", name="Verdict in brief")
    with workbench("--rules house.toml", games=2400) as address:
        page.goto(address)
        page.get_by_role("checkbox", name="All columns").click()
        type_into(page, 0, "text", "Most cake wins 20.")
        cell(page, 0, "points").click()
        page.keyboard.type("2")
        expect(page.locator(".reading")).to_contain_text("gains a heart and 2 points")
        page.keyboard.type("0\n")
        expect(light(page, "Cake")).to_contain_text(re.compile("✖.* decides too many games.*was"))
        expect(cell(page, 0, "light-4")).to_have_class(re.compile("red"))
        expect(verdict.get_by_role("table", name="What changed")).to_contain_text("Cake: pointsnot set20")
        expect(verdict).to_contain_text("reconstruction")

        expect(verdict).to_contain_text("Strong play at 4 players")
        again = rerun(cli, verdict)
        cake = next(card for card in again["strong"]["cards"] if card["name"] == "Cake")
        assert f"{100 * cake['swing']:+.1f} ±" in light(page, "Cake").inner_text()
        assert "Cake decides too many games" in download(page, verdict, "Download the report").read_text("utf-8")
        expect(page.get_by_role("button", name="Mend")).to_be_in_viewport()
        press(bar, "Mend")
        mended = bar.get_by_role("status", name="Mended")
        expect(mended).to_contain_text(re.compile(r"Cake: \d+ points?, not 20"))
        points = int(re.search(r"Cake: (\d+)", mended.inner_text())[1])
        expect(cell(page, 0, "points")).to_have_text(str(points))
        expect(cell(page, 0, "text")).to_have_class(re.compile("stale-text"))
        expect(light(page, "Cake")).to_contain_text(re.compile(r"^(?!.*decides too many).*±"))
        press(page, "Undo")
        expect(cell(page, 0, "points")).to_have_text("20")
        press(page, "Redo")

        versions = screen(page, "Versions")
        versions.get_by_label("Name for the current rules").fill("Mended")
        page.keyboard.press("Enter")
        press(versions.get_by_role("group", name="Mended"), "Rename")
        page.get_by_label("New name").fill(MARKUP)
        press(page, "Rename it")
        press(versions.get_by_role("group", name=MARKUP), "Pin")
        expect(verdict).to_contain_text(f"against “{MARKUP}”")
        press(versions.get_by_role("group", name="Start"), "Delete")
        press(page, "Delete it")
        expect(versions.get_by_role("group")).to_have_count(1)
        screen(page, "Cards")
        type_into(page, 1, "measure", "dres")
        expect(cell(page, 1, "measure")).to_have_class(re.compile("fault"))
        expect(bar).to_contain_text("did you mean 'dress'?")
        expect(verdict).to_contain_text("There is no verdict")
        expect(page.locator(".screens")).not_to_contain_text("±")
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

        type_into(page, 2, "cash", "3")
        expect(page.get_by_text("Unsaved edits")).to_be_visible()
        house.write_text(elsewhere := house.read_text().replace('"photo"\ncash = 2', '"photo"\ncash = 7'))
        press(page, "Save")
        expect(page.get_by_text("Nothing was saved")).to_be_visible()
        assert house.read_text() == elsewhere
        press(page, "Take the file's")
        expect(cell(page, 2, "cash")).to_have_text("7")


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
        for key in "Shift+Tab", "Enter":  # out of the grid, to the examples
            page.keyboard.press(key)
        page.get_by_role("menuitem", name="Live Band").click()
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
        expect(page.get_by_role("region", name="Verdict", exact=True)).to_contain_text("options.draft")
        rules = bigday_sim.load_rules(download(page, screen(page, "Versions"), "Download the rules"))
        assert (rules["options.draft"], rules["chapel.rows.6.points"]) == ("snake", 77)
        assert list(rules.model.meanings()) == ["Feast", MARKUP, "Pews", "Live Band"]
        assert bigday_sim.load_rules(cards="exported.csv")["cards"] == rules["cards"]

        page.set_viewport_size(PHONE)
        for name in page.get_by_role("tab").all_inner_texts():
            expect(screen(page, name)).to_be_visible()
            page.wait_for_function("document.documentElement.scrollWidth <= 390")


@needs_browser
def test_their_own_file_has_one_cell_changed(page):
    sheet = Path(shutil.copyfile(DATA / "cards/own-columns.csv", "deck.csv"))
    expected = sheet.read_bytes().replace(b"Feast,food + cake,2", b"Feast,food + cake,40")
    with workbench("--cards deck.csv", games=480) as address:
        page.goto(address)
        expect(cell(page, 0, "own:art")).to_have_text("feast.png")
        type_into(page, 0, "points", "40")
        expect(cell(page, 0, "light-4")).to_contain_text("✖")
        expect(page.get_by_role("table", name="What changed").get_by_role("row")).to_have_count(2)
        money = screen(page, "Sheet").get_by_label("Starting money")
        money.fill("0, 1, 2, 3"), money.press("Enter")
        expect(page.get_by_role("table", name="What changed")).to_contain_text("start_money")
        assert download(page, screen(page, "Cards"), "Export the deck").read_bytes() == expected
        expect(page.locator(".message")).to_contain_text("leaves out your changes to options.start_money")
        press(page, "Save")
        expect(page.get_by_text("Saved deck.csv. Saved the rules as my-rules.toml.")).to_be_visible()
        assert sheet.read_bytes() == expected


@needs_firefox
def test_the_main_path_in_firefox():
    sheet = Path(shutil.copyfile(DATA / "cards/own-columns.csv", "deck.csv"))
    expected = sheet.read_bytes().replace(b"Feast,food + cake,2", b"Feast,guests,40")
    with workbench("--cards deck.csv", games=480) as address, new_firefox() as firefox:
        firefox.goto(address)
        firefox.click('[col-id="measure"]', "food + cake")
        firefox.type("gue")
        firefox.find(".offers li", "guest_gap")
        firefox.type(DOWN + ENTER + ENTER)
        firefox.click('[row-index="0"] [col-id="points"]')
        firefox.type("40" + ENTER)
        firefox.find(".overall.red", "Feast")
        firefox.find(".bar button", "Mend")
        firefox.click("header button", "Save")
        firefox.find(".message", "Saved deck.csv.")
        assert sheet.read_bytes() == expected
        firefox.click(".q-tab", "Play")
        firefox.click("button", "New game")
        firefox.find(".q-dialog .q-dialog__inner:not(.q-transition--scale-enter-active)")
        firefox.click(".q-dialog button", "Start")
        firefox.click(".die-green")
        firefox.click('[aria-label="Use it on money"]')
        firefox.find(".log", "1. You: G")


@needs_browser
def test_an_edit_reaches_its_card_from_another_tab_or_after_a_stop(page):
    with workbench() as address:
        page.goto(address)
        paste(page, 0, "points", "1\n\n3\n")
        expect(cell(page, 2, "points")).to_have_text("3")
        expect(cell(page, 1, "points")).to_have_text("")
        paste(page, 0, "points", "Name\tpionts\nCake\t5")
        expect(page.locator(".message")).to_contain_text("did you mean 'points'")

        other = page.context.new_page()
        other.goto(address)
        cell(other, 0, "name").click()
        cell(page, 1, "points").click()
        page.keyboard.type("7")
        other.get_by_role("button", name="Remove this card").dispatch_event("click")
        expect(cell(other, 0, "name")).to_have_text("Dress")
        page.keyboard.press("Enter")
        expect(cell(other, 0, "points")).to_have_text("7")
        expect(cell(page, 1, "points")).to_have_text("3")
        other.close()

    expect(page.get_by_text("The workbench is not running")).to_be_visible()
    type_into(page, 2, "points", "6")
    type_into(page, 9, "name", "Pews")
    type_into(page, 9, "measure", "guests")
    with workbench(port=urlsplit(address).port):
        expect(page.get_by_role("table", name="What changed")).to_contain_text("Pews")
        press(page, "Save")
        expect(page.get_by_text("Saved the rules as")).to_be_visible()
        saved = bigday_sim.load_rules("my-rules.toml")
        assert (saved["cards.Food.points"], saved["cards.Pews.measure"]) == (6, ["guests"])


@needs_browser
def test_thirty_cards_leave_all_that_matters_in_view_and_words_are_offered(page):
    more = [{"name": f"Extra {number}", "measure": "dj", "goal": number, "wants": "least"} for number in range(1, 9)]
    rules = bigday_sim.load_rules().with_more_cards(EXPANSION).with_added(more, "more")
    rules.save("thirty.toml")
    with workbench("--rules thirty.toml --players 2-5", games=12) as address:
        page.goto(address)
        cell(page, 29, "measure").click()
        page.keyboard.type("cake + gue")
        expect(page.get_by_role("option").first).to_contain_text("guests")
        for key in "ArrowDown", "Enter", "Enter":
            page.keyboard.press(key)
        expect(page.get_by_role("table", name="What changed")).to_contain_text("cake + guests")
        used = {*EXPANSION.read_text("utf-8").partition("\n")[0].split(","), "goal", "wants", "light-2", "light-5"}
        for key in used:
            expect(page.locator(f'.ag-header-cell[col-id="{key}"]')).to_be_in_viewport(ratio=0.95)
        for each in cell(page, 29, "light-5"), page.locator(".reading"), page.get_by_role("button", name="Save"):
            expect(each).to_be_in_viewport(ratio=0.95)


@needs_browser
def test_a_tournament_an_analysis_and_a_game_outlast_a_restart(page, cli):
    write("short.toml", SHORT_GAME)
    with workbench("--rules short.toml") as address:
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
        expect(analysis.locator(".command")).to_contain_text('--read-as "scores=Ann,Bo"')
        analysis.get_by_label("Playtest scores").fill("P1\tP2")
        expect(analysis.get_by_label("Read them as")).to_have_value("")

        table = screen(page, "Play")
        new_game(page, "balanced", "3")
        page.set_viewport_size(PHONE)
        press(table, "green 5")
        table.get_by_role("button", name="Use it on money").dblclick(delay=150)
        expect(table.locator(".own-sheet mark").first).to_contain_text("2 points")
        expect(table.get_by_role("log")).to_contain_text("1. You: G5 money2. Seat 1:")
        table.get_by_role("button", name="Hint").press("Enter")
        expect(table.get_by_role("status", name="Hints")).to_contain_text("playouts of each by adept")
        expect(table.get_by_role("button", name="Hint")).to_be_focused()
        for each in ".dice", ".hints", ".own-sheet", ".help":
            expect(table.locator(each)).to_be_in_viewport(ratio=0.99)
        expect(table.get_by_role("log")).not_to_contain_text("3. You")
        press(page, "New game")
        expect(page.get_by_role("dialog")).to_contain_text("This ends the game that you are playing")
        press(page, "Cancel")

    with workbench("--rules short.toml") as address:
        page.goto(address)
        tournament = screen(page, "Tournament")
        expect(tournament.get_by_alt_text("final scores")).to_be_visible()
        expect(tournament.get_by_label("Games")).to_have_value("2k")
        expect(screen(page, "Analysis")).to_contain_text("The 6 playtests look most like")
        table = screen(page, "Play")
        expect(table.locator(".own-sheet")).to_contain_text("5 of 5 dollars")
        press(page, "Undo")
        expect(table.locator(".own-sheet")).to_contain_text("0 of 0 dollars")
        die = table.get_by_role("button", name="pink 4")
        die.press("Enter")
        expect(die).to_have_attribute("aria-pressed", "true")
        expect(die).to_be_focused()
        table.get_by_role("button", name="Use it on chapel").press("Enter")
        expect(table.locator(".die:enabled").first).to_be_focused()
        play_to_the_end(page)
        expect(table.get_by_role("log")).to_contain_text(re.compile(r"End of round 1\. Nest Egg: .*won it with \d+"))
        press(table, "Review the game")
        expect(table.get_by_text("You began with a chance")).to_be_in_viewport()
        expect(table.get_by_alt_text("chance of winning, move by move")).to_be_visible()
        scores = bigday_sim.replay(download(page, table, "Download the record")).position.scores
        expect(table.get_by_role("row", name="total")).to_have_text(f"total{scores[0]}{scores[1]}")
        assert "--review-seat 0" in table.locator(".command").first.inner_text()

        press(screen(page, "Cards"), "Add an example")
        page.get_by_role("menuitem", name="Big Spender").click()
        for name in "Tournament", "Analysis", "Play":
            expect(screen(page, name)).to_contain_text("Out of date")


@needs_browser
def test_abilities_are_typed_with_offers_judged_and_played(page):
    write(
        "deck.csv",
        """
        name,when,price,does
        Registry,,,after a die if is_green: points 1
        Voucher,market,0,at once: cash 2
        Hoard,secret,,at the end: points money
        Lucky,secret,,at the end: points 3
        """,
    )
    with workbench("--cards deck.csv --players 2", games=24) as address:
        page.goto(address)
        type_into(page, 4, "name", "Elope")
        type_into(page, 4, "when", "rule")
        cell(page, 4, "does").click()
        for typed, offer in ("on", "once: an action, once a game"), ("poi", "points adds to the score"):
            page.keyboard.type(typed)
            page.get_by_role("option", name=offer).click()
        page.keyboard.type("5\n")
        expect(cell(page, 4, "does")).to_have_text("once: points 5")
        expect(light(page, "Elope")).to_contain_text(re.compile("[a-z]"))

        table = screen(page, "Play")
        new_game(page, "random", "3")
        press(table, "Buy Voucher for $0")
        expect(table.locator(".latest")).to_have_text("You bought Voucher for $0.Voucher: You gained $2.")
        press(table, "Play Elope")
        expect(table.locator(".own-sheet")).to_contain_text(re.compile(r"You: 6 points.*Voucher.*Elope \(used\)"))
        expect(table.locator(".sheets")).to_contain_text("a card face down")
        assert len([name for name in ("Hoard", "Lucky") if name in table.inner_html()]) == 1


@needs_browser
def test_a_users_own_game_has_every_screen_and_follows_its_file(page):
    for name in "bouquet.py", "bouquet.csv":
        shutil.copy(ROOT / "docs/examples" / name, name)
    with workbench("--game bouquet.py:bouquet --cards bouquet.csv --players 2 --check random") as address:
        page.goto(address)
        type_into(page, 0, "colour", "yellow")
        expect(page.get_by_role("table", name="What changed")).to_contain_text("Rose: colourredyellow")
        press(page, "Save")
        expect(page.get_by_text("Saved bouquet.csv.")).to_be_visible()
        assert "Rose,6,yellow,3,," in Path("bouquet.csv").read_text()
        deals = screen(page, "Options").get_by_label("deals")
        deals.fill("1"), deals.press("Enter")
        expect(page.get_by_role("table", name="What changed")).to_contain_text("options.deals21")

        table = screen(page, "Play")
        new_game(page, "random", "1")
        expect(table.get_by_role("log")).to_contain_text("draw a card to hand 1")
        expect(table.get_by_role("button", name="Download the record")).to_have_count(0)
        play_to_the_end(page)
        expect(table.get_by_role("table", name="The score by area")).to_be_visible()
        tournament = screen(page, "Tournament")
        tournament.get_by_role("checkbox", name="adept").click()
        tournament.get_by_label("Games").fill("100")
        press(tournament, "Play the tournament")
        expect(tournament.locator(".command")).to_contain_text("--game bouquet.py:bouquet")

        code = Path("bouquet.py").read_text()
        Path("bouquet.py").write_text(code + "\nnonsense\n")
        expect(page.get_by_role("alert")).to_contain_text("NameError")
        Path("bouquet.py").write_text(code.replace('"deals":', '"vases": (1, 1, 2), "deals":'))
        expect(page.get_by_role("tabpanel", name="Tournament")).to_contain_text("Out of date")
        expect(screen(page, "Options").get_by_label("vases")).to_have_value("1")
        expect(page.get_by_label("deals")).to_have_value("1")


def test_only_the_user_who_started_it_is_answered_and_only_on_its_own_page(cli):
    with workbench() as address:
        port, token = urlsplit(address).port, urlsplit(address).query.removeprefix("token=")
        origin, cookie = f"http://127.0.0.1:{port}", f"workbench-{port}={token}"

        def status(path="/", method="GET", **headers):
            connection = http.client.HTTPConnection("127.0.0.1", port)
            headers = {key.replace("_", "-"): value for key, value in ({"Cookie": cookie} | headers).items()}
            connection.request(method, path, headers=headers)
            with connection.getresponse() as response:
                return response.status

        assert status(Cookie="") == status("/?token=%C3%A9", Cookie="") == status(Cookie=cookie + "0") == 403
        assert status(f"/?token={token}", Cookie="", Sec_Fetch_Site="cross-site") == 200
        assert sys.platform == "win32" or stat.S_IMODE(Path("big-day.workbench/token").stat().st_mode) == 0o600
        assert status() == status(Host=f"localhost:{port}") == status(Origin=origin) == 200
        assert (status(Host=f"other.example:{port}"), status(Origin="http://other.example")) == (400, 403)
        assert status(Sec_Fetch_Site="cross-site") == status(Sec_Fetch_Site="same-site") == 403
        assert status(method="POST", Content_Length="2000000") == 413
        socket = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
        socket |= {"path": "/_nicegui_ws/socket.io/?EIO=4&transport=websocket", "Sec_WebSocket_Key": "A" * 22 + "=="}
        assert (status(**socket, Origin=origin), status(**socket, Origin="http://other.example")) == (101, 403)
        assert status(**socket, Host=f"other.example:{port}", Origin=f"http://other.example:{port}") == 400
        assert f"--port {port} is in use" in cli(f"workbench --no-browser --port {port}", code=2).err
        assert status(**socket, Origin=origin, Cookie="") == 403
