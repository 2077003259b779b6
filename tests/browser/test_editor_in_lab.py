"""The editor in JupyterLab, by pointer and by keyboard. The tests share one kernel."""

import pytest
from driving import axe_violations, expect

import snl

CELL = """import snl
editor = snl.explore(snl.Board({4: 14, 27: 6}, size=30, name="<i>Mine</i>"), file=file)
editor"""


class Editor:
    def __init__(self, lab):
        self.lab, self.page, self.errors = lab, lab.page, []
        self.root = self.page.locator(".snl-edit")
        self.alert = self.root.locator(".snl-alert:not(:empty)")
        self.refusals = self.root.locator(".snl-pending")
        self.page.on("pageerror", lambda error: self.errors.append(error))
        lab.open(CELL)

    def run(self, file=None):
        self.lab.python(f"globals().update(file={file!r})")
        self.root.evaluate_all("views => views.forEach(view => view.remove())")
        self.lab.run(0)
        expect(self.root).to_be_visible()

    def centre(self, square):
        box = self.root.locator(f'[data-square="{square}"]').bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, *squares):
        for square in squares:
            self.page.mouse.click(*self.centre(square))

    def drag(self, start, end):
        self.page.mouse.move(*self.centre(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(end), steps=4)
        self.page.mouse.up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def enter(self, label, text):
        field = self.root.get_by_label(label, exact=True)
        field.fill(text)
        field.press("Enter")
        return field

    def tab(self, name):
        self.root.get_by_role("tab", name=name).click()

    def shows(self, jumps):
        """Wait until the picture has these jumps, and check that Python has too."""
        for start, end in jumps.items():
            expect(self.root.locator(f'[data-start="{start}"][data-end="{end}"]')).to_have_count(1)
        expect(self.root.locator("[data-start]")).to_have_count(len(jumps))
        assert dict(self.lab.python("[*editor.board.jumps.items()]")) == jumps

    def shows_specials(self, miss_turn, roll_again):
        for name, squares in (("miss-turn", miss_turn), ("roll-again", roll_again)):
            badges = f".snl-{name}[data-special"
            for square in squares:
                expect(self.root.locator(f'{badges}="{square}"]').first).to_be_attached()
            others = "".join(f':not([data-special="{square}"])' for square in squares)
            expect(self.root.locator(f"{badges}]{others}")).to_have_count(0)

    def keep_python_busy(self, seconds=0.6):
        """Make the replies to the next few actions late, as on a loaded machine."""
        self.page.evaluate(
            f"""void {self.lab.PANEL}.sessionContext.session.kernel
                .requestExecute({{ code: "__import__('time').sleep({seconds})", silent: true }})"""
        )


@pytest.fixture(scope="module")
def notebook(shared_lab):
    return Editor(shared_lab)


@pytest.fixture
def editor(notebook):
    notebook.errors.clear()
    notebook.run()
    yield notebook
    assert not notebook.errors


def test_editing_with_the_pointer(editor):
    expect(editor.root.locator(".snl-title b")).to_have_text("<i>Mine</i>")
    editor.click(9, 22)
    editor.shows({4: 14, 9: 22, 27: 6})
    mean = snl.solve(snl.Board({4: 14, 9: 22, 27: 6}, size=30)).turns.mean()
    expect(editor.root.locator(".snl-mean")).to_have_text(f"{mean:.2f}")
    editor.drag(22, 2)
    editor.shows({4: 14, 9: 2, 27: 6})
    editor.drag(27, 29)
    editor.shows({4: 14, 9: 2, 29: 6})
    editor.drag(29, 4)
    expect(editor.alert).to_contain_text("square 4 already starts a ladder to 14")
    editor.shows({4: 14, 9: 2, 29: 6})
    editor.click(4)
    expect(editor.alert).to_have_count(0)
    editor.root.locator(".snl-cross").click()
    editor.shows({9: 2, 29: 6})
    editor.button("Undo").click()
    editor.shows({4: 14, 9: 2, 29: 6})

    editor.click(11)
    editor.button("Miss a turn").click()
    editor.shows_specials([11], [])
    editor.drag(11, 17)
    editor.shows_specials([17], [])
    editor.click(17)
    editor.button("Roll again").click()
    editor.shows_specials([], [17])
    editor.click(17)
    editor.root.locator(".snl-cross").dblclick()
    editor.shows_specials([], [])
    expect(editor.root.locator(".snl-hint p")).to_have_text("Made square 17 ordinary.")

    editor.button("Turn round the ladder from 4 to 14").click()
    editor.shows({9: 2, 14: 4, 29: 6})
    editor.button("Remove the snake from 9 to 2").dblclick(delay=150)
    editor.shows({14: 4, 29: 6})


def test_editing_with_the_keyboard(editor):
    editor.button("Play this board").focus()
    editor.press("Tab")
    expect(editor.root.get_by_role("application")).to_be_focused()
    # Six columns: above 2 is 11, and to the right of 11 is 10.
    editor.press("ArrowRight", "Enter", "ArrowUp", "ArrowRight", "Enter")
    editor.shows({2: 10, 4: 14, 27: 6})
    editor.press("m", "2", "5", "Enter")
    editor.shows({2: 25, 4: 14, 27: 6})
    editor.press("ArrowDown", "Space", "Escape", "4", "Delete")
    editor.shows({2: 25, 27: 6})
    editor.press("Control+z")
    editor.shows({2: 25, 4: 14, 27: 6})
    editor.press("Control+Shift+z", "b", "d", "d")
    editor.shows({2: 25, 27: 6})
    assert editor.lab.cell_count() == 1

    editor.press("8", "t", "9", "t", "r")
    editor.shows_specials([8], [9])
    editor.press("m", "ArrowUp", "Enter", "8", "Delete")
    editor.shows_specials([], [16])
    editor.press("Control+z")
    editor.shows_specials([8], [16])


def test_typing_in_the_list(editor):
    editor.root.get_by_label("Start of the snake to 6").fill("2")
    editor.press("Tab")
    editor.shows({4: 14, 27: 6})  # The two ends are one edit, and it is not finished.
    editor.press("2", "5", "Enter")
    editor.shows({2: 25, 4: 14})
    expect(editor.root.locator("li input").nth(1)).to_be_focused()  # The row has moved up.
    field = editor.enter("End of the ladder from 2", "99")
    expect(editor.refusals).to_contain_text("from 1 to 30")
    expect(field).to_have_value("99")
    editor.press("Escape")
    expect(field).to_have_value("25")
    expect(editor.refusals).to_have_count(0)
    editor.press("Tab", "Enter")
    editor.shows({4: 14})
    expect(editor.button("Remove the ladder from 4 to 14")).to_be_focused()
    editor.press("Control+z")
    editor.shows({2: 25, 4: 14})

    editor.root.get_by_label("Start of a new jump").focus()
    editor.keep_python_busy()
    editor.press("9", "Tab", "3", "Enter", "4", "Tab", "1", "Enter", "8", "Tab", "1", "Enter")
    editor.shows({2: 25, 4: 14, 8: 1, 9: 3})
    expect(editor.refusals).to_contain_text("square 4 already starts a ladder")
    editor.button("Cancel this edit").click()
    editor.press("Control+z")
    editor.shows({2: 25, 4: 14, 9: 3})

    # Typing that would move the rows waits for a click on ×, in its own row or another.
    editor.root.get_by_label("Start of the ladder to 25").fill("20")
    editor.button("Remove the ladder from 2 to 25").click(delay=200)
    editor.shows({4: 14, 9: 3})
    editor.root.get_by_label("Start of the ladder to 14").fill("12")
    editor.button("Remove the snake from 9 to 3").click(delay=200)
    editor.shows({12: 14})


def test_a_refused_edit_is_tried_again_once_its_cause_is_gone(editor):
    for end, is_cancelled in (("2", True), ("9", False)):
        editor.root.get_by_label("Start of a new jump").fill("27")
        editor.enter("End of a new jump", end)
        expect(editor.refusals).to_contain_text("27")
        if is_cancelled:
            editor.press("Escape")
            expect(editor.refusals).to_have_count(0)
    editor.button("Remove the snake from 27 to 6").click()
    editor.shows({4: 14, 27: 9})
    editor.tab("Size and rules")
    editor.enter("Squares", "20")
    expect(editor.refusals).to_contain_text("27→9")
    editor.click(27)
    editor.press("Delete")
    expect(editor.root.locator(".snl-title")).to_contain_text("20 squares")
    expect(editor.refusals).to_have_count(0)


def test_delete_removes_the_jump_that_is_highlighted(editor):
    editor.click(4)
    editor.page.mouse.move(*editor.centre(27))
    lit = editor.root.locator("[data-start].snl-in-hand").first.get_attribute("data-start")
    editor.press("Delete")
    editor.shows({start: end for start, end in {4: 14, 27: 6}.items() if start != int(lit)})


def test_no_enter_key_runs_the_cell_again(editor):
    editor.tab("Paste or upload")
    editor.root.get_by_label("A board as text").fill("5 to 40")
    editor.press("Shift+Enter")
    editor.shows({5: 40})
    editor.tab("Size and rules")
    for place in ("[data-field=name] input", ".snl-surface", ".snl-mean"):
        editor.root.locator(place).click()
        editor.press("Shift+Enter", "Control+Enter", "Alt+Enter")
        editor.shows({5: 40})
    assert editor.lab.cell_count() == 1


def test_size_rules_and_a_trap(editor):
    editor.tab("Size and rules")
    (field := editor.root.get_by_label("Squares", exact=True)).fill("21")
    editor.button("Play this board").click()
    expect(editor.button("Cancel this edit")).to_be_focused()
    editor.enter("Name", "Ours")
    expect(editor.root.locator(".snl-title b")).to_have_text("Ours")
    expect(editor.refusals).to_contain_text("no room for 27→6")
    expect(field).to_have_value("21")
    expect(editor.page.locator(".snl-play")).to_have_count(0)
    assert axe_violations(editor.page, ".snl-edit .snl-right") == []
    editor.button("Remove it, and make the board 21 squares").click()
    editor.shows({4: 14})
    expect(field).to_have_value("21")
    expect(editor.refusals).to_have_count(0)
    editor.enter("Die", "2:1")
    editor.root.get_by_label("The last square").select_option("exact")
    expect(editor.root.locator("[data-title='A trap.']")).to_contain_text("every roll is too big")
    expect(editor.root.locator('[data-mark="20"]')).to_have_count(1)
    assert editor.lab.python("repr(editor.rules)") == "Rules(finish='exact', die=Die({2: 1}))"
    assert axe_violations(editor.page, ".snl-edit .snl-right") == []


def test_paste_guesses_and_upload(editor, tmp_path):
    editor.tab("Paste or upload")
    text = editor.root.get_by_label("A board as text")
    text.fill(program := "warp(4, 14); warp(9, 31); warp(17, 7); warp(54, 34); sleep(500);")
    editor.button("Read the text").click()
    expect(editor.alert).to_contain_text("line 1")
    expect(text).to_have_value(program)
    expect(editor.root.locator(".snl-offer svg").first).to_be_visible()
    assert axe_violations(editor.page, ".snl-edit .snl-offers") == []
    offers = editor.root.locator(".snl-offers")
    offers.evaluate("list => { list.style.maxHeight = '3em'; list.scrollTop = 30; }")
    editor.button("Read the text").click()
    expect(offers).to_have_js_property("scrollTop", 0)
    editor.root.locator(".snl-offer").first.click()
    editor.shows({4: 14, 9: 31, 17: 7, 54: 34})
    expect(editor.root.locator(".snl-hint")).to_contain_text("100 squares, 2 ladders and 2 snakes")
    editor.press("Control+z")
    editor.shows({4: 14, 27: 6})

    (path := tmp_path / "board.csv").write_text("size;64\nto;from\n33;8\n", encoding="utf-16")
    with editor.page.expect_file_chooser() as chooser:
        editor.button("Upload a file").click()
    chooser.value.set_files(path)
    editor.shows({8: 33})


def test_download_copy_and_play_include_what_was_just_typed(editor):
    def type_size(size, busy=0.6):
        editor.root.get_by_label("Squares", exact=True).fill(size)
        editor.keep_python_busy(busy)

    editor.tab("Size and rules")
    type_size("110", busy=5)  # longer than the view's patience
    with editor.page.expect_download() as download:
        editor.button("Download").click()
    assert snl.read_board(download.value.path()) == snl.Board({4: 14, 27: 6}, size=110)

    editor.page.context.grant_permissions(["clipboard-read"])
    type_size("36")
    editor.button("Copy").click()
    expect(editor.button("Copied")).to_be_visible()
    line = "snl.explore(snl.Board({4: 14, 27: 6}, size=36, name='<i>Mine</i>'))"
    assert editor.page.evaluate("navigator.clipboard.readText()") == line

    type_size("49")
    editor.button("Play this board").dblclick()
    for _ in range(2):  # The second time, the same game comes back.
        expect(editor.page.locator('.snl-play [data-square="49"]')).to_be_visible()
        editor.button("Back to the editor").click()
        expect(editor.page.locator(".snl-play")).to_have_count(0)
        expect(editor.root.get_by_role("application")).to_be_visible()
        editor.button("Play this board").click()


def test_edits_in_a_file_outlive_a_reload_and_the_kernel(notebook):
    notebook.run(file="kept.toml")
    notebook.click(9, 22)
    notebook.shows({4: 14, 9: 22, 27: 6})
    expect(notebook.root.locator(".snl-footer span")).to_contain_text("saved in kept.toml")
    notebook.lab.python("setattr(editor, 'rules', snl.Rules(start=1))")
    notebook.page.evaluate(
        f"""{notebook.lab.PANEL}.sessionContext.session.kernel
            .requestExecute({{ code: "editor.board.save(file)" }}).done.then(() => null)"""
    )
    assert snl.read_rules(notebook.lab.server.root / "kept.toml") == snl.Rules(start=1)
    notebook.lab.reload()
    notebook.shows({4: 14, 9: 22, 27: 6})
    notebook.lab.restart_kernel()
    notebook.run(file="kept.toml")
    notebook.shows({4: 14, 9: 22, 27: 6})


def test_it_is_accessible_in_both_themes_and_fits_a_narrow_window(editor):
    for dark in (False, True):
        if dark:
            editor.lab.set_dark()
        for name, square in (("Paste or upload", 9), ("Size and rules", 27), ("Jumps", 9)):
            editor.tab(name)
            editor.click(square)
            assert axe_violations(editor.page, ".snl-edit") == []
    editor.page.set_viewport_size({"width": 440, "height": 900})
    editor.page.wait_for_function(
        """() => {
            const { clientWidth, scrollWidth } = document.querySelector(".snl-edit");
            return clientWidth < 440 && scrollWidth <= clientWidth;
        }"""
    )
