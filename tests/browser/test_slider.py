"""The lessons' sliders and self-checks, in JupyterLab."""

from driving import expect

SLOW_PLAY = "{ const wait = setTimeout; setTimeout = (f, ms) => wait(f, ms == 350 ? 1e6 : ms) }"


def test_a_slider_redraws_its_chart_and_a_check_gives_its_hint(shared_lab):
    lab, page = shared_lab, shared_lab.page
    lab.open(
        "import matplotlib.pyplot as plt\nfrom snl.course import check, vary",
        "vary(lambda n: plt.bar(range(n), 1), n=[1, 2, 3])",
        "check('3.1', 12)",
    )
    lab.run_all()
    expect(page.locator(".jp-OutputArea").get_by_text("any two sixes")).to_be_visible()

    picture = page.locator("img.widget-image")
    first = picture.get_attribute("src")
    page.get_by_role("slider").press("ArrowRight")
    expect(picture).not_to_have_attribute("src", first)
    expect(page.locator(".jp-OutputArea img")).to_have_count(1)  # No stray copy of the figure.


def test_the_slider_and_its_play_button_redraw_the_board_until_the_kernel_goes(shared_lab):
    lab, page = shared_lab, shared_lab.page
    lab.open("import snl", "snl.plot.occupancy_slider(snl.solve('classic'), turns=9)")
    lab.run_all()
    words = page.locator(".widget-html p")
    expect(words).to_contain_text("After 5 turns")
    expect(page.locator(".widget-html svg.snl-board")).to_be_visible()

    page.get_by_role("slider").press("ArrowRight")
    expect(words).to_contain_text("After 6 turns")
    page.locator(".widget-play button").first.click()
    expect(words).to_contain_text("After 9 turns")

    lab.restart_kernel()
    expect(page.get_by_text("Python no longer has this")).to_be_visible()
    handle = page.locator(".noUi-handle")
    box = handle.bounding_box()
    page.mouse.click(box["x"] - 100, box["y"] + box["height"] / 2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".widget-readout")).to_have_text("9")

    lab.run_all()
    expect(words).to_contain_text("After 5 turns")
    expect(page.get_by_text("Python no longer has this")).to_have_count(0)
    page.evaluate(SLOW_PLAY)
    page.locator(".widget-play button").first.click()
    expect(page.locator(".widget-play .fa-pause")).to_have_count(1)
    lab.command("kernelmenu:shutdown")
    expect(page.get_by_text("Python no longer has this")).to_be_visible()
    expect(page.locator(".widget-play .fa-pause")).to_have_count(0)
