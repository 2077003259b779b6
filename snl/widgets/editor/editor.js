// One view of the editor. It shows Python's state and asks for edits, but never makes one.

import { createBoard } from "./board.js";
import { isTyped, setField, textBox } from "./fields.js";
import { createFigures } from "./figures.js";
import { createOpener, createSettings, createTabs, offerButton, pendingNote } from "./forms.js";
import { createJumpList } from "./jumps.js";
import { allow, connect, html, keepKeys, pressOnce, setText } from "../shared.js";

const LATE = "Your last edit has not reached Python yet. This will go on as soon as it has.";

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

function render({ model, el }) {
  const link = connect(model);
  const menus = model.get("_menus");
  const latest = () => model.get("_state");
  const offers = html("div", { class: "snl-offers" });
  const refusals = html("div"); // of what was typed
  const late = html("div", { class: "snl-late" });
  const boardSlot = html("div", {}, link.alert);
  const formSlot = html("div", {}, offers, refusals);

  let edited = null; // the board and its rules, when they were last shown

  const takeFocus = () => root.focus({ preventScroll: true });

  /** An `ask` whose refusal is shown in `slot`, beside what was just touched. */
  const askAt = (slot) => async (action, details, options) => {
    if (link.alert.parentNode !== slot) {
      setText(link.alert, "");
      slot.prepend(link.alert);
    }
    const problem = await link.ask(action, details, options);
    settings.show(latest()); // Put back a choice that was refused.
    offers.replaceChildren(...(options?.aside ? [] : waysOut()));
    offers.scrollTop = 0;
    return problem;
  };
  const [ask, askInForm] = [askAt(boardSlot), askAt(formSlot)];

  /** Python's ways out of its last refusal, as buttons. */
  const waysOut = (taken) =>
    model.get("_cards").map((card) =>
      offerButton(card, async () => {
        takeFocus(); // The button is about to go.
        if (!(await askInForm(...card.request))) taken?.();
      }),
    );

  /** Ask for what was typed. If Python refuses, say so, and `retry` after every other edit. */
  async function attempt([action, details], cancel, retry) {
    const problem = await askInForm(action, details, { aside: true });
    if (!problem) return null;
    const back = html("button", { onclick: () => (takeFocus(), cancel()) }, "Cancel this edit");
    const note = pendingNote(problem, waysOut(cancel), back);
    return refusals.appendChild(Object.assign(note, { retry }));
  }

  /** A click that leaves a field sends its edit, and must act on the board that comes back. */
  const afterEdits = (act) => async () => {
    if (!(await link.settled())) {
      await new Promise((go) => {
        const anyway = html("button", { onclick: go }, "Go on without it");
        late.replaceChildren(pendingNote(LATE, anyway));
        late.scrollIntoView({ block: "nearest" });
        link.answered().then(go);
      });
      late.replaceChildren();
    }
    await new Promise((resolve) => setTimeout(resolve)); // A refusal is on show by then.
    if (!refusals.firstChild) return act();
    refusals.firstChild.dataset.first = "Mend or cancel this first.";
    refusals.querySelector(":scope > * > button:last-child").focus();
  };

  function dismiss() {
    setText(link.alert, "");
    offers.replaceChildren();
  }

  const board = createBoard(ask, menus.specials, (jump) => jumps.light(jump), dismiss);
  const jumps = createJumpList(askInForm, attempt, board.light);
  const settings = createSettings(askInForm, attempt, menus.labels);
  const figures = createFigures(ask);
  const shadings = createShadings(menus.shadings, ask);
  const footer = createFooter(afterEdits);
  const panels = {
    Jumps: jumps.element,
    "Size and rules": settings.element,
    "Paste or upload": createOpener(askInForm, menus),
  };

  const tool = (words, action) =>
    html("button", { "data-counts": true, onclick: () => ask(action) }, words);
  const [undo, redo] = [tool("Undo", "undo"), tool("Redo", "redo")];
  const saveFile = () => download(latest().download);
  const save = html("button", { onclick: afterEdits(saveFile) }, "Download");
  const play = afterEdits(() => ask("play", { on: true }));
  const playButton = html("button", {
    class: "snl-go",
    onclick: () => (model.get("playing") ? ask("play", { on: false }) : play()),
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
        late,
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
    if (isTyping || model.get("playing")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo).click();
  });

  function update() {
    const [state, playing] = [latest(), model.get("playing")];
    const hadFocus = root.querySelector(":focus");
    root.classList.toggle("snl-playing", playing);
    setText(playButton, playing ? "Back to the editor" : "Play this board");
    setText(name, state.fields.name || "Your board");
    setText(counts, state.headline);
    setText(unsaved, state.unsaved);
    setText(trap, state.trap ?? "");
    allow(undo, state.canUndo);
    allow(redo, state.canRedo);
    for (const part of [jumps, board, figures, settings, shadings, footer]) part.show(state);
    root.style.setProperty("--snl-shape", board.shape());
    if (edited !== state.download.text) for (const note of [...refusals.children]) note.retry();
    edited = state.download.text;
    // If the control in use has gone, Ctrl+Z must still reach the editor.
    if (hadFocus && !root.querySelector(":focus")?.offsetParent) takeFocus();
  }

  el.append(root);
  keepKeys(root);
  pressOnce(root, "button, .snl-surface");
  model.on("change:_state", update);
  model.on("change:playing", update);
  update();

  return () => {
    model.off("change:_state", update);
    model.off("change:playing", update);
    link.close();
  };
}

export default { render };
