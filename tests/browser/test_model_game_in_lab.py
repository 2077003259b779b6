"""`Model.play` in JupyterLab."""

from driving import axe_violations, expect

# Take one or two from a heap of 7, and the last one wins. Leaving a multiple of 3 is perfect play.
NIM = """import snl
nim = snl.Model(
    (7, 0),
    lambda state, take: [(1, (state[0] - len(take), 1 - state[1]))],
    lambda state: not state[0],
    choices=lambda state: ["I", "II"][: state[0]],
    score=lambda state: state[1],
    player=lambda state: state[1],
    name="<b>Nim</b>",
)
game = nim.play(show=lambda state: f"<i>{state[0]}</i> left", players=["person", "person"])
game"""
ON_A_BOARD = "nim.play(show=lambda state: snl.draw(snl.Board({}, size=9), tokens=[state[0]]))"


def test_quick_clicks_all_count_while_the_turn_stays_with_one_seat(shared_lab):
    lab, page = shared_lab, shared_lab.page
    lab.open("import snl\nsnl.Model(0, lambda n: [(1, n + 1)], lambda n: n == 9).play()")
    lab.run_all()
    stage = page.locator(".snl-stage")
    page.get_by_role("button", name="Go on").hover()
    for count in (1, 2, 3):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(stage).to_have_text(str(count))
        page.wait_for_timeout(300)


def test_a_game_by_pointer_and_keyboard_through_a_reload(shared_lab):
    lab, page = shared_lab, shared_lab.page
    page.set_viewport_size({"width": 1280, "height": 2000})
    lab.open(NIM, ON_A_BOARD)
    lab.run_all()
    expect(page.locator(".snl-model .snl-seat")).to_have_attribute("data-on", "7")
    game = page.locator(".snl-model").first
    stage, status = game.locator(".snl-stage"), game.get_by_role("status")
    worths = game.locator(".snl-worth")
    expect(game.locator(".snl-title")).to_have_text("<b>Nim</b>")
    expect(worths).to_have_text(["100%", "0%"])

    game.get_by_role("button", name="I", exact=True).dblclick(delay=150)  # One move, not two.
    page.keyboard.press("u")
    expect(status).to_have_text("Taken back. Player 1 to choose.")
    expect(stage).to_have_text("<i>7</i> left")
    page.keyboard.press("h")
    expect(game.locator(".snl-best")).to_have_text("I ★ 100%")

    game.get_by_label("Player 2 is").select_option("computer")
    expect(game.locator(".snl-best")).to_have_count(0)
    game.get_by_role("button", name="II").press("Enter")  # a slip, which the computer punishes
    expect(stage).to_have_text("<i>3</i> left")
    expect(game.get_by_role("button", name="II")).to_be_focused()
    expect(worths).to_have_text(["0%", "100%"])
    assert lab.cell_count() == 2

    lab.reload()
    expect(stage).to_have_text("<i>3</i> left")
    game.get_by_role("button", name="Hint").press("1")
    expect(status).to_contain_text("Player 2 wins!")
    expect(game).to_contain_text("“II” at move 1: it cost 100.0 percentage points. “I” was")
    game.locator(".snl-choices").click()  # One click too many leaves the review, which is in sight.
    assert game.locator(".snl-review").bounding_box()["y"] < stage.bounding_box()["y"]
    game.get_by_text("What each choice cost").click()
    assert lab.python("game.state") == [0, 0]
    assert axe_violations(page, ".snl-model") == []
    lab.set_dark()
    assert axe_violations(page, ".snl-model") == []
