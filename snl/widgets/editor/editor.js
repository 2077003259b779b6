// One view of the editor. It shows Python's state and asks for edits, but never makes one.

import { createBoard } from "./board.js";
import { isTyped, setField, textBox } from "./fields.js";
import { createFigures } from "./figures.js";
import { createOpener, createSettings, createTabs, offerButton } from "./forms.js";
import { createJumpList } from "./jumps.js";
import { connect, html, keepKeys, setText } from "../shared.js";

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function createShadings(shadings, ask) {
  const buttons = shadings.map(([shading, label]) =>
    html("button", { value: shading, onclick: () => ask("shade", { shading }) }, label),
  );
  const attributes = { class: "snl-segments", role: "group", "aria-label": "Shade the squares by" };

  function show({ shading, trap }) {
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === shading);
    setText(buttons[0], trap ? "Risk" : shadings[0][1]); // The turns left would be infinite.
  }

  return { element: html("div", attributes, buttons), show };
}

/** Where the work is kept: in a file, or else in a line of Python to copy. */
function createFooter(afterEdits) {
  const words = html("span");
  const line = textBox({ readonly: true, "aria-label": "This board and its rules, in Python" });
  const copy = html("button", { onclick: afterEdits(copyLine) }, "Copy");
  line.addEventListener("focus", () => line.select());

  function copyLine() {
    line.focus();
    // Unlike navigator.clipboard, this works in a frame and over plain HTTP.
    if (document.execCommand("copy")) setText(copy, "Copied");
    copy.focus();
  }

  function show({ savedIn, python }) {
    const advice = "To keep your edits, copy this to a cell:";
    setText(words, savedIn ? `Every edit is saved in ${savedIn}.` : advice);
    line.hidden = copy.hidden = Boolean(savedIn);
    if (line.value !== python) setText(copy, "Copy");
    setField(line, python);
  }

  return { element: html("p", { class: "snl-footer" }, words, line, copy), show };
}

/** Let a double click or a held key act once: by then, something else may be in the same place. */
function ignoreRepeats(root, exceptions) {
  function ignore(event) {
    if (exceptions.includes(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  const click = (event) => event.detail > 1 && event.target.closest("button") && ignore(event);
  const press = (event) =>
    event.repeat &&
    /^(Enter|Delete|Backspace| |[rt])$/i.test(event.key) &&
    event.target.matches("button, .snl-surface") &&
    ignore(event);
  root.addEventListener("click", click, { capture: true });
  root.addEventListener("keydown", press, { capture: true });
}

function render({ model, el }) {
  const link = connect(model);
  const menus = model.get("_menus");
  const latest = () => model.get("_state");
  const offers = html("div", { class: "snl-offers" });
  const [boardSlot, formSlot] = [html("div", {}, link.alert), html("div", {}, offers)];

  /** An `ask` whose refusal is shown in `slot`, beside what was just touched. */
  const askAt = (slot) => async (action, details) => {
    if (link.alert.parentNode !== slot) {
      setText(link.alert, "");
      slot.prepend(link.alert);
    }
    const problem = await link.ask(action, details);
    for (const form of [jumps, settings]) form.show(latest()); // Put back what was refused.
    const cards = model.get("_cards");
    offers.replaceChildren(...cards.map((card, index) => offerButton(card, () => accept(index))));
    return problem;
  };
  const [ask, askInForm] = [askAt(boardSlot), askAt(formSlot)];

  /** A click that leaves a field sends its edit, and must act on the board that comes back. */
  const afterEdits = (act) => () => link.settled().then(act);

  const takeFocus = () => root.focus({ preventScroll: true });

  function accept(index) {
    takeFocus(); // The button is about to go.
    askInForm("accept", { index });
  }

  function dismiss() {
    setText(link.alert, "");
    offers.replaceChildren();
  }

  const board = createBoard(ask, menus.specials, (jump) => jumps.light(jump), dismiss);
  const jumps = createJumpList(askInForm, board.light);
  const settings = createSettings(askInForm, menus.labels);
  const figures = createFigures(ask);
  const shadings = createShadings(menus.shadings, ask);
  const footer = createFooter(afterEdits);
  const panels = {
    Jumps: jumps.element,
    "Size and rules": settings.element,
    "Paste or upload": createOpener(askInForm, menus),
  };

  const tool = (words, act) => html("button", { onclick: afterEdits(act) }, words);
  const undo = tool("Undo", () => latest().canUndo && ask("undo"));
  const redo = tool("Redo", () => latest().canRedo && ask("redo"));
  const save = tool("Download", () => download(latest().download));
  const playButton = html("button", {
    class: "snl-go",
    onclick: () => ask("play", { on: !model.get("_playing") }),
  });
  const name = html("b");
  const counts = html("span");
  const unsaved = html("div", { class: "snl-danger", role: "alert", "data-title": "Not saved." });
  const trap = html("div", { class: "snl-danger", role: "alert", "data-title": "A trap." });
  const root = html(
    "div",
    { class: "snl snl-edit", lang: "en", role: "group", "aria-label": "Board editor" },
    html(
      "div",
      { class: "snl-layout" },
      html(
        "div",
        { class: "snl-top" },
        html("p", { class: "snl-title" }, name, " ", counts),
        html("div", { class: "snl-tools" }, undo, redo, save),
        playButton,
      ),
      html(
        "div",
        { class: "snl-left" },
        html("div", { class: "snl-messages" }, board.hint, boardSlot),
        board.element,
        html("div", { class: "snl-under" }, shadings.element, board.keys),
      ),
      html(
        "div",
        { class: "snl-right" },
        [unsaved, figures.element, trap, createTabs(formSlot, panels, dismiss)],
      ),
      footer.element,
    ),
  );

  root.addEventListener("keydown", (event) => {
    const [key, { target }] = [event.key.toLowerCase(), event];
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.stopPropagation(); // It is not the notebook's to undo.
    const isTyping = target.type === "textarea" || (target.type === "text" && isTyped(target));
    if (isTyping || model.get("_playing")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo).click();
  });

  function update() {
    const [state, playing] = [latest(), model.get("_playing")];
    const hadFocus = root.querySelector(":focus");
    root.classList.toggle("snl-playing", playing);
    setText(playButton, playing ? "Back to the editor" : "Play this board");
    setText(name, state.fields.name || "Your board");
    setText(counts, state.headline);
    setText(unsaved, state.unsaved);
    setText(trap, state.trap ?? "");
    undo.setAttribute("aria-disabled", !state.canUndo); // `disabled` would drop the focus.
    redo.setAttribute("aria-disabled", !state.canRedo);
    for (const part of [jumps, board, figures, settings, shadings, footer]) part.show(state);
    root.style.setProperty("--snl-shape", board.shape());
    // If the control in use has gone, Ctrl+Z must still reach the editor.
    if (hadFocus && !root.querySelector(":focus")?.offsetParent) takeFocus();
  }

  el.append(root);
  keepKeys(root);
  ignoreRepeats(root, [undo, redo]);
  model.on("change:_state", update);
  model.on("change:_playing", update);
  update();

  return () => {
    model.off("change:_state", update);
    model.off("change:_playing", update);
    link.close();
  };
}

export default { render };
