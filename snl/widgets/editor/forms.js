// The editor's panels: the size and rules, opening a board, and the tabs that hold them.

import { numberBox, onCommit, setField, textBox } from "./fields.js";
import { html } from "../shared.js";

const FINISHES = {
  overshoot: "Reach or pass it",
  exact: "Exact, or stay put",
  bounce: "Exact, or bounce back",
};
const THIRDS = {
  "": "Counts as usual",
  forfeit: "Is lost",
  undo: "Undoes the turn",
  restart: "Restarts the token",
};
const EXAMPLE =
  "Paste a list, a table or code, such as\nLadders: 4 to 25, 13 to 46\nSnakes: 31 to 9";
const DICE =
  "A die is its number of sides (6), several dice added up (2d6), " +
  "or faces with their weights (1:3, 2:1). Square 0 is off the board.";

const menu = (pairs, attributes) =>
  html("select", attributes, pairs.map(([value, words]) => html("option", { value }, words)));
const labelled = (words, control, attributes = {}) =>
  html("label", attributes, html("span", {}, words), control);

/** `slot` stands above every panel, and `turned()` is told when another is chosen. */
export function createTabs(slot, panels, turned) {
  const id = `snl-${Math.random().toString(36).slice(2)}`;
  const pages = Object.values(panels).map((panel, index) =>
    html(
      "div",
      { role: "tabpanel", id: `${id}-page-${index}`, "aria-labelledby": `${id}-${index}` },
      panel,
    ),
  );
  const tabs = Object.keys(panels).map((name, index) =>
    html(
      "button",
      {
        role: "tab",
        id: `${id}-${index}`,
        "aria-controls": pages[index].id,
        onclick: () => turnTo(index),
        onkeydown: ({ key }) => {
          const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
          if (step) turnTo((index + step) % tabs.length).focus();
        },
      },
      name,
    ),
  );

  function turnTo(chosen) {
    tabs.forEach((tab, index) => {
      tab.setAttribute("aria-selected", index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
      pages[index].hidden = index !== chosen;
    });
    turned();
    return tabs[chosen];
  }

  turnTo(0);
  const list = html("div", { role: "tablist", "aria-label": "What to edit" }, tabs);
  return html("div", { class: "snl-tabs" }, list, slot, pages);
}

/** A control for each of `labels`. Python gives and takes their values as text. */
export function createSettings(ask, attempt, labels) {
  const controls = {
    name: textBox(),
    size: numberBox(),
    columns: numberBox(),
    miss_turn: textBox({ placeholder: "none" }),
    roll_again: textBox({ placeholder: "none" }),
    die: textBox(),
    start: numberBox(),
    enter_on: textBox({ placeholder: "any face" }),
    again_on: textBox({ placeholder: "no face" }),
    finish: menu(Object.entries(FINISHES)),
    third_in_a_row: menu(Object.entries(THIRDS)),
    chain_jumps: html("input", { type: "checkbox" }),
  };
  const rows = Object.entries(controls).map(([field, control]) => {
    const text = () => (control.type === "checkbox" ? `${control.checked}` : control.value);
    const request = () => ["set", { field, text: text() }];
    if (control.type === "text") onCommit([control], attempt, request);
    else control.addEventListener("change", () => ask(...request()));
    return labelled(labels[field], control, { "data-field": field });
  });

  function show({ fields }) {
    for (const [field, control] of Object.entries(controls)) {
      if (control.type === "text") setField(control, fields[field]);
      else if (control.type === "checkbox") control.checked = fields[field] === "true";
      else control.value = fields[field];
    }
  }

  return { element: html("div", { class: "snl-settings" }, rows, html("p", {}, DICE)), show };
}

/** Python's way out of a refusal, as a button: a guess at a pasted board, or a trimmed one. */
export function offerButton({ title, words, picture = "" }, onclick) {
  const thumbnail = html("span", { "aria-hidden": "true" });
  thumbnail.innerHTML = picture; // The renderer has escaped the board's name.
  const caption = html("span", {}, html("b", {}, title), " ", words);
  return html("button", { class: "snl-offer", onclick }, picture && thumbnail, caption);
}

/** A message that stays until it is dealt with, and the buttons that would deal with it. */
export const pendingNote = (words, ...buttons) =>
  html("div", { class: "snl-pending", role: "alert" }, html("p", {}, words), ...buttons);

function asBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export function createOpener(ask, { boards, maxBytes }) {
  const text = html("textarea", {
    rows: 4,
    spellcheck: "false",
    "aria-label": "A board as text",
    placeholder: EXAMPLE,
    onkeydown: (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault(); // As in a cell, these keys mean "go".
      paste();
    },
  });
  const size = numberBox({ placeholder: "100" });
  const file = html("input", { type: "file", hidden: true, onchange: upload });
  const builtIn = menu(boards, { "aria-label": "A built-in board" });

  // One byte too many is enough for Python to refuse it, and the kernel's line has a limit.
  const clipped = (whole) => whole.slice(0, maxBytes + 1);
  const paste = () => ask("paste", { text: clipped(text.value), size: size.value });

  async function upload() {
    if (!file.files.length) return;
    const content = await asBase64(clipped(file.files[0]));
    file.value = ""; // So that the same file, once mended, can be chosen again.
    ask("upload", { content, size: size.value });
  }

  return html(
    "div",
    { class: "snl-opener" },
    text,
    labelled("Squares, unless it says", size),
    html(
      "div",
      {},
      html("button", { onclick: paste }, "Read the text"),
      html("button", { onclick: () => file.click() }, "Upload a file"),
      file,
    ),
    html(
      "div",
      {},
      builtIn,
      html("button", { onclick: () => ask("built_in", { key: builtIn.value }) }, "Open"),
    ),
  );
}
