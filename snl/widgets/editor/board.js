// The board under the pointer and the keyboard. Both do the same few things: take hold of a
// special square or one end of a jump, new or old, carry it to a square, and let go.

import { html, setText, svg } from "../shared.js";

const TILE = 100; // a square's side, in the picture's units
const LEAST_TILE_PX = 26; // A larger board scrolls.
const TYPING_MS = 900;
const INVITATION =
  "Click two squares for a ladder or a snake, or one to make it special. Drag an end to move it.";
const KEYS = [
  ["Arrows", "or a number, to go to a square"],
  ["Enter", "starts a jump, then ends it"],
  ["T, R", "make it “miss a turn” or “roll again”"],
  ["M", "picks up what is on the square; again for the next"],
  ["Delete", "removes it"],
  ["Escape", "lets go"],
  ["Ctrl+Z", "undoes; with Shift, redoes"],
];

const kindOf = (start, end) => (end > start ? "ladder" : "snake");

/** The square next to `square` on a board whose rows zig-zag, or `square` at an edge. */
function neighbour(square, key, { across, size }) {
  const [row, along] = [Math.floor((square - 1) / across), (square - 1) % across];
  const rightwards = row % 2 ? -1 : 1;
  const next = {
    ArrowRight: square + rightwards,
    ArrowLeft: square - rightwards,
    ArrowUp: (row + 2) * across - along,
    ArrowDown: row * across - along,
    Home: 1,
    End: size,
  }[key];
  const leavesRow = /Left|Right/.test(key) && Math.floor((next - 1) / across) !== row;
  return next < 1 || next > size || leavesRow ? square : next;
}

/**
 * `labels` name the kinds of special square. `lit(start)` is told which jump is in view, and
 * `begun()` that a new edit has begun.
 */
export function createBoard(ask, labels, lit, begun) {
  const id = `snl-${Math.random().toString(36).slice(2)}`;
  const status = html("p", { role: "status" });
  const toggles = Object.entries(labels).map(([value, words]) =>
    html("button", { value, tabindex: -1, onclick: () => toggle(held.fixed, value) }, words),
  );
  // The board keeps the focus, or it would let go of the square.
  const palette = html("div", { onmousedown: (event) => event.preventDefault() }, toggles);
  const hint = html("div", { class: "snl-hint" }, status, palette);
  const spoken = html("span", { class: "snl-unseen", "aria-live": "polite" });
  const picture = html("div", { class: "snl-picture", "aria-hidden": "true" });
  const overlay = svg("g", { class: "snl-overlay" });
  const surface = html(
    "div",
    {
      class: "snl-surface",
      role: "application",
      tabindex: 0,
      "aria-label": "The board",
      "aria-describedby": id,
    },
    picture,
  );
  const element = html("div", {}, surface, spoken);
  const rows = KEYS.map(([key, use]) => html("li", {}, html("kbd", {}, key), ` ${use}`));
  const keys = html("details", {}, html("summary", {}, "Keys"), html("ul", { id }, rows));

  let state = null;
  let ends = new Map(); // each jump's end, by its start
  let specials = new Map(); // each special square's kind
  let cursor = 1; // the square under the pointer, or the keyboard's
  let showsCursor = false;
  let chosen = null; // the start of the jump that was clicked
  let outside = null; // the start of the jump whose row is in use
  let held = null; // {fixed, moves: "start", "end" or "special", jump: its start, if it exists}
  let press = null; // {square, dragged}
  let typed = { digits: "", at: 0 };

  const board = () => picture.firstElementChild;
  const tile = (square) => picture.querySelector(`[data-square="${square}"]`);
  const asJump = ({ fixed, moves }, square) =>
    moves === "end" ? { start: fixed, end: square } : { start: square, end: fixed };
  const fresh = (square) => ({ fixed: square, moves: specials.has(square) ? "special" : "end" });

  /** All that can be picked up on a square. An end of the chosen jump comes first. */
  function handlesOn(square) {
    const found = [...ends].flatMap(([start, end]) => {
      if (start === square) return [{ jump: start, fixed: end, moves: "start" }];
      return end === square ? [{ jump: start, fixed: start, moves: "end" }] : [];
    });
    const rank = (one) => 2 * (one.jump === chosen) + (one.moves === "start");
    found.sort((a, b) => rank(b) - rank(a));
    return specials.has(square) ? [...found, fresh(square)] : found;
  }

  function inWords({ jump: start, fixed }) {
    if (!start) return `Square ${fixed} is “${labels[specials.get(fixed)].toLowerCase()}”.`;
    const worth = state.worths?.[state.jumps.findIndex(([other]) => other === start)];
    const jump = `The ${kindOf(start, ends.get(start))} from ${start} to ${ends.get(start)}`;
    return worth ? `${jump} ${worth.words}.` : `${jump}.`;
  }

  // Drawing

  function corner(square) {
    const { x, y } = tile(square).getBBox();
    return [x, y];
  }

  const spot = (square) => corner(square).map((at, axis) => at + state.spot[axis]);

  function frame(square, name) {
    const [x, y] = corner(square).map((at) => at + 4);
    const box = { x, y, width: TILE - 8, height: TILE - 8, rx: 14 };
    return [svg("rect", { ...box, class: "snl-halo" }), svg("rect", { ...box, class: name })];
  }

  function grip(square) {
    const [cx, cy] = spot(square);
    return svg("circle", { class: "snl-grip", cx, cy, r: 13 });
  }

  /** A handle that leaves a snake's face in view. */
  function ring(square) {
    const [cx, cy] = spot(square);
    return ["snl-halo", "snl-ring"].map((name) => svg("circle", { class: name, cx, cy, r: 34 }));
  }

  function thread(from, to) {
    const d = `M${spot(from)}L${spot(to)}`;
    return [svg("path", { class: "snl-halo", d }), svg("path", { class: "snl-thread", d })];
  }

  function cross(square) {
    const [x, y] = corner(square);
    return svg(
      "g",
      { class: "snl-cross", transform: `translate(${x + TILE - 14} ${y + 14})` },
      svg("title", {}, "Remove"),
      svg("circle", { r: 24 }),
      svg("path", { d: "M-9-9 9 9M9-9-9 9" }),
    );
  }

  const nearby = () => (showsCursor ? handlesOn(cursor)[0] : null);

  /** What is highlighted, which is what Delete removes. */
  const inHand = () => held ?? (chosen ? { jump: chosen } : nearby()) ?? { jump: outside };

  function paint() {
    const [near, { jump }] = [nearby(), inHand()];
    const shapes = [];
    for (const part of picture.querySelectorAll(`.snl-in-hand, [data-start="${jump}"]`)) {
      part.classList.toggle("snl-in-hand", Number(part.dataset.start) === jump);
    }
    const isRinged = near?.jump && near.jump === jump && !held && !surface.matches(":focus-visible");
    if (showsCursor && !isRinged) shapes.push(...frame(cursor, "snl-cursor"));
    if (held) {
      if (showsCursor) shapes.push(...thread(held.fixed, cursor), grip(cursor));
      shapes.push(...frame(held.fixed, "snl-anchor"));
      shapes.push(held.moves === "special" ? cross(held.fixed) : grip(held.fixed));
    } else {
      if (ends.has(jump)) shapes.push(...ring(jump), ...ring(ends.get(jump)));
      if (ends.has(chosen)) shapes.push(cross(chosen));
    }
    overlay.replaceChildren(...shapes);
    surface.dataset.mode = held ? (held.jump ? "moving" : "adding") : near ? "near" : "";
    lit(jump ?? null);
  }

  function tell(news = "") {
    let words = news || INVITATION;
    if (held?.jump) {
      const jump = `${kindOf(held.jump, ends.get(held.jump))} from ${held.jump}`;
      words = `Choose a new ${held.moves} for the ${jump} to ${ends.get(held.jump)}.`;
    } else if (held?.moves === "special") {
      words = `Choose a new place for the special square ${held.fixed}, or press ×.`;
    } else if (held) {
      words = `From ${held.fixed} to where? Up is a ladder, down a snake.`;
    } else if (ends.has(chosen) && !news) {
      words = `${inWords({ jump: chosen })} Drag an end to move it, or press × or Delete.`;
    }
    setText(status, words);
    palette.hidden = !held || Boolean(held.jump);
    for (const button of toggles) {
      button.setAttribute("aria-pressed", button.value === specials.get(held?.fixed));
    }
    paint();
  }

  // Editing

  function take(end) {
    begun();
    [held, chosen] = [end, null];
    tell();
  }

  function letGo() {
    held = chosen = press = null;
    tell();
  }

  function drop(square) {
    const [{ jump, fixed, moves }, to] = [held, asJump(held, square)];
    const unmoved = jump ? to.start === jump && to.end === ends.get(jump) : square === fixed;
    letGo();
    if (unmoved) return;
    if (moves === "special") ask("move_special", { square: fixed, to: square });
    else ask(jump ? "move" : "add", { jump, ...to });
  }

  /** A click, or Enter. A square has only one jump from it, so a start chooses that one. */
  function choose(square) {
    if (held) return drop(square);
    if (!ends.has(square)) return take(fresh(square));
    begun();
    chosen = chosen === square ? null : square;
    tell();
  }

  function toggle(square, kind) {
    letGo();
    ask("special", { square, kind: kind === specials.get(square) ? "" : kind });
  }

  function remove() {
    const { jump, fixed } = inHand();
    letGo();
    if (jump) ask("remove", { jump });
    else if (specials.has(fixed)) ask("special", { square: fixed, kind: "" });
  }

  // The pointer

  function squareAt({ clientX, clientY }) {
    const found = surface.getRootNode().elementFromPoint(clientX, clientY);
    return picture.contains(found) ? Number(found.dataset.square) || null : null;
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    if (event.target.closest(".snl-cross")) return remove();
    const square = squareAt(event);
    if (!square) return;
    [cursor, showsCursor, press] = [square, true, { square, dragged: false }];
    surface.setPointerCapture(event.pointerId);
  });

  // The second half of a double click must not begin another edit.
  surface.addEventListener("mousedown", ({ detail }) => detail > 1 && !held && (press = null));

  surface.addEventListener("pointermove", (event) => {
    const square = squareAt(event);
    if (square ? square === cursor && showsCursor : !showsCursor) return;
    [cursor, showsCursor] = [square ?? cursor, square !== null];
    if (press && !press.dragged && square !== press.square) {
      press.dragged = true;
      if (!held) take(handlesOn(press.square)[0] ?? fresh(press.square));
    }
    paint();
  });

  surface.addEventListener("pointerup", (event) => {
    const [square, pressed] = [squareAt(event), press];
    press = null;
    if (!pressed) return;
    if (!square) letGo();
    else if (held || !pressed.dragged) choose(square);
  });

  surface.addEventListener("pointercancel", () => (press?.dragged ? letGo() : (press = null)));
  surface.addEventListener("pointerleave", () => {
    showsCursor = false;
    paint();
  });

  // A finger on something that moves drags it. Anywhere else, it scrolls the page.
  const holdPage = (event) =>
    handlesOn(squareAt(event.touches[0])).length && event.preventDefault();
  surface.addEventListener("touchstart", holdPage, { passive: false });

  // The keyboard

  function goTo(square) {
    [cursor, showsCursor] = [square, true];
    if (chosen) letGo();
    tile(square).scrollIntoView({ block: "nearest", inline: "nearest" });
    const here = handlesOn(square).map(inWords);
    setText(spoken, [`Square ${square}.`, ...here].join(" "));
    paint();
  }

  function typeDigit(digit) {
    const longer = performance.now() - typed.at < TYPING_MS ? typed.digits + digit : digit;
    typed = { digits: Number(longer) > state.size ? digit : longer, at: performance.now() };
    goTo(Math.min(Math.max(Number(typed.digits), 1), state.size));
  }

  function pickUp() {
    const here = handlesOn(cursor);
    const next = here[(here.findIndex(({ jump }) => jump === held?.jump) + 1) % here.length];
    if (next) take(next);
    else tell(`There is nothing to move on square ${cursor}.`);
  }

  surface.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^\d$/.test(key)) typeDigit(key);
    else if (/^(Arrow|Home$|End$)/.test(key)) goTo(neighbour(cursor, key, state));
    else if (key === " " || key === "Enter") choose(cursor);
    else if (key.toLowerCase() === "m") pickUp();
    else if (key.toLowerCase() === "t") toggle(cursor, "miss_turn");
    else if (key.toLowerCase() === "r") toggle(cursor, "roll_again");
    else if (key === "Delete" || key === "Backspace") remove();
    else if (key === "Escape" && (held || chosen)) letGo();
    else return;
    if (!/^\d$/.test(key)) typed.at = -Infinity;
    event.preventDefault();
    event.stopPropagation();
  });

  surface.addEventListener("focus", () => surface.matches(":focus-visible") && goTo(cursor));
  surface.addEventListener("blur", () => {
    showsCursor = false;
    if (held) letGo();
    else paint();
  });

  // What Python says

  function show(next) {
    if (next.picture !== state?.picture) {
      picture.innerHTML = next.picture; // The renderer has escaped the board's name.
      board().querySelector("title").remove(); // It would be a tooltip over every square.
      board().append(overlay);
      picture.style.minWidth = `${next.across * LEAST_TILE_PX}px`;
    }
    [state, ends, specials] = [next, new Map(next.jumps), new Map(next.specials)];
    cursor = Math.min(cursor, state.size);
    if (!ends.has(chosen)) chosen = null;
    const isGone = held?.jump ? !ends.has(held.jump) : held?.moves !== fresh(held?.fixed).moves;
    if (isGone || held?.fixed > state.size) held = null;
    tell(state.news);
  }

  function light(jump) {
    outside = jump;
    paint();
  }

  const shape = () => board().viewBox.baseVal.width / board().viewBox.baseVal.height;

  return { element, hint, keys, show, light, shape };
}
