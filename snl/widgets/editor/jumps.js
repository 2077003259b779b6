// The list of jumps, with each one's worth and ends that can be typed over.

import { numberBox, onCommit, setField } from "./fields.js";
import { html, setText } from "../shared.js";

const MOST_ROWS = 300;

function jumpRow(ask, attempt, light) {
  let jump = null;
  const [start, end] = [numberBox(), numberBox()];
  const move = (from, to) => ["move", { jump, start: from.value, end: to.value }];
  const cancel = onCommit([start, end], attempt, () => move(start, end));
  const kind = html("span", { class: "snl-kind" });
  // Tab passes over it, from one end to the other. The keyboard turns a jump by typing both.
  const turn = button("→", () => move(end, start), { tabindex: -1 });
  const bar = html("span");
  const worth = html("span", { class: "snl-worth", "aria-hidden": "true" });
  const spoken = html("span", { class: "snl-unseen" });
  const remove = button("×", () => ["remove", { jump }]);
  const element = html(
    "li",
    {
      onpointerenter: () => light(jump),
      onpointerleave: () => light(null),
      onfocusin: () => light(jump),
      onfocusout: () => light(null),
    },
    [kind, start, turn, end, html("span", { class: "snl-balance" }, bar), worth, spoken, remove],
  );

  /** It takes the focus only once clicked: any sooner, typing could move the rows under it. */
  function button(sign, request, attributes) {
    function onclick({ target }) {
      ask(...request());
      cancel();
      target.focus();
    }
    const onmousedown = (event) => event.preventDefault();
    return html("button", { ...attributes, onclick, onmousedown }, sign);
  }

  function show([from, to], effect) {
    if (jump !== from && start.ariaInvalid === "true") cancel(); // That was typed for another jump.
    jump = from;
    const name = to > from ? "ladder" : "snake";
    setText(kind, to > from ? "Ladder" : "Snake");
    setField(start, from);
    setField(end, to);
    start.ariaLabel = `Start of the ${name} to ${to}`;
    end.ariaLabel = `End of the ${name} from ${from}`;
    turn.ariaLabel = turn.title = `Turn round the ${name} from ${from} to ${to}`;
    remove.ariaLabel = remove.title = `Remove the ${name} from ${from} to ${to}`;
    setText(worth, effect?.short ?? "");
    setText(spoken, effect?.words ?? "");
    bar.className = effect?.share > 0 ? "snl-adds" : "snl-saves";
    bar.style.width = `${50 * Math.abs(effect?.share ?? 0)}%`;
  }

  return { element, show, cancel };
}

function newJumpRow(ask, attempt) {
  const start = numberBox({ "aria-label": "Start of a new jump", placeholder: "from" });
  const end = numberBox({ "aria-label": "End of a new jump", placeholder: "to" });
  const clear = () => ask("clear");
  let refusal = null; // of what is in the fields

  function wipe() {
    refusal?.remove();
    refusal = null;
    start.value = end.value = "";
  }

  async function offer(jump) {
    const drop = () => (note === refusal ? wipe() : note.remove());
    const isRetyped = () => note === refusal && `${[start.value, end.value]}` !== `${jump}`;
    const retry = () => (isRetyped() ? note.remove() : (drop(), offer(jump)));
    const note = await attempt(["add", { start: jump[0], end: jump[1] }], drop, retry);
    if (note && start.value) note.firstChild.prepend(`${jump.join("→")}: `);
    else if (note) [start.value, end.value, refusal] = [...jump, note];
  }

  function add(event) {
    event.preventDefault();
    offer([start.value, end.value]);
    wipe(); // At once, since a quick typist does not wait for Python.
    start.focus();
  }

  function press(event) {
    if (event.key !== "Escape" || !(refusal || start.value || end.value)) return;
    wipe();
    event.stopPropagation();
  }

  return html(
    "form",
    { class: "snl-adder", onsubmit: add, onkeydown: press },
    html("span", { class: "snl-kind" }, "New"),
    start,
    html("span", { "aria-hidden": "true" }, "→"),
    end,
    html("button", {}, "Add"),
    html("button", { type: "button", class: "snl-link", onclick: clear }, "Remove all"),
  );
}

export function createJumpList(ask, attempt, light) {
  let rows = new Map(); // by each jump's start
  const list = html("ul", { "aria-label": "Each jump, and the turns that it adds or saves" });
  const more = html("p", { class: "snl-note" });
  const weigh = html("button", { onclick: () => ask("weigh") }, "Work out each jump’s worth");
  const head = html(
    "p",
    { class: "snl-scale", "aria-hidden": "true" },
    ["Worth, in turns", "saves", "adds"].map((words) => html("span", {}, words)),
  );
  const adder = newJumpRow(ask, attempt);
  const element = html("div", { class: "snl-jumps" }, head, list, more, weigh, adder);

  /** Give each start a row. One with the focus is never rebuilt or moved: others go round it. */
  function arrange(starts) {
    const spare = [...rows].filter(([from]) => !starts.includes(from)).map(([, row]) => row);
    const rowFor = (from) => rows.get(from) ?? spare.shift() ?? jumpRow(ask, attempt, light);
    rows = new Map(starts.map((from) => [from, rowFor(from)]));
    for (const { element: row, cancel } of spare) {
      cancel();
      const control = [...row.children].indexOf(document.activeElement);
      (row.nextElementSibling ?? row.previousElementSibling)?.children[control]?.focus();
      row.remove();
    }
    [...rows.values()].forEach(({ element: row }, index) => {
      while (list.children[index] !== row) {
        if (row.contains(document.activeElement)) row.after(list.children[index]);
        else list.insertBefore(row, list.children[index] ?? null);
      }
    });
    list.querySelector(":focus")?.scrollIntoView({ block: "nearest" });
  }

  function show(state) {
    const jumps = state.jumps.slice(0, MOST_ROWS);
    arrange(jumps.map(([from]) => from));
    jumps.forEach((jump, index) => rows.get(jump[0]).show(jump, state.worths?.[index]));
    const hidden = state.jumps.length - jumps.length;
    const rest = hidden ? `The other ${hidden} jumps are on the board.` : "";
    setText(more, jumps.length ? rest : "No ladders or snakes yet.");
    list.hidden = head.hidden = !jumps.length;
    weigh.hidden = Boolean(state.worths) || !state.summary;
  }

  function lightRow(jump) {
    for (const [from, row] of rows) row.element.classList.toggle("snl-in-hand", from === jump);
    const row = rows.get(jump)?.element;
    if (!row || list.matches(":hover, :focus-within")) return;
    const [least, most] = [row.offsetTop + row.offsetHeight - list.clientHeight, row.offsetTop];
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), most); // The page stays put.
  }

  return { element, show, light: lightRow };
}
