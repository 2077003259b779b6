// The board's picture, and the tokens that travel over it. Python says where; this says how.

import { html, prefersStillness, svg } from "../shared.js";

const HOP_MS = 190;
const LONGEST_WALK_MS = 2400;
const LONGEST_JUMPS_MS = 4000;
const LARGE_SPAN = 16; // A board with more columns or rows scrolls, and follows the token.
const LARGE_SQUARE_PX = 44;

// Circle, square, triangle and diamond, each with the height of its number.
const SHAPES = [
  ["M-29 0a29 29 0 1 0 58 0a29 29 0 1 0-58 0Z", 12],
  ["M-26-20q0-6 6-6h40q6 0 6 6v40q0 6-6 6h-40q-6 0-6-6Z", 12],
  ["M-4-33q4-6 8 0L34 20q3 7-4 7h-60q-7 0-4-7Z", 18],
  ["M-4-33q4-4 8 0L33-4q4 4 0 8L4 33q-4 4-8 0L-33 4q-4-4 0-8Z", 12],
];
export const SHAPE_NAMES = ["circle", "square", "triangle", "diamond"];

/** A player's token, in a box the size of one square. */
export function token(seat, colours) {
  const [d, baseline] = SHAPES[seat];
  return svg(
    "svg",
    { class: "snl-token", viewBox: "-50 -50 100 100", "aria-hidden": "true" },
    svg("path", { d, class: "snl-token-shadow" }),
    svg("path", { d, class: "snl-token-edge" }),
    svg("path", { d, class: "snl-token-body", fill: colours[seat] }),
    svg("text", { y: baseline }, `${seat + 1}`),
  );
}

/** Play an animation to its end. If `signal` aborts it, this throws. */
export async function perform(element, frames, timing, signal) {
  signal.throwIfAborted();
  const animation = element.animate(frames, timing);
  const cancel = () => animation.cancel();
  signal.addEventListener("abort", cancel);
  await animation.finished;
  signal.removeEventListener("abort", cancel);
  signal.throwIfAborted();
}

// A piece is 100 units wide, so a percentage of its own size is a unit of the picture.
function pose([x, y, scale = 1], tilt = 0) {
  return { transform: `translate(${x - 50}%, ${y - 50}%) scale(${scale}) rotate(${tilt}deg)` };
}

function hopFrames(from, to) {
  return [0, 0.2, 0.4, 0.6, 0.8, 1].map((t) => {
    const height = 4 * t * (1 - t);
    const [x, y] = [0, 1].map((axis) => from[axis] + t * (to[axis] - from[axis]));
    return pose([x, y - 34 * height, (from[2] ?? 1) * (1 - t) + t + 0.22 * height]);
  });
}

function climbFrames([foot, top], length) {
  const rungs = Math.min(Math.max(Math.round(length / 45), 3), 40);
  return Array.from({ length: rungs + 1 }, (_, rung) => {
    const [x, y] = [0, 1].map((axis) => foot[axis] + (rung / rungs) * (top[axis] - foot[axis]));
    const sway = rung % rungs ? 9 * (-1) ** rung : 0;
    return { ...pose([x, y, sway ? 1.12 : 1], sway), easing: "ease-in-out" };
  });
}

function slideFrames(track) {
  const last = track.length - 1;
  return track.map(([x, y], i) => {
    const size = 1 - 0.3 * Math.sin((Math.PI * i) / last);
    return pose([x, y, size], (360 * i) / last);
  });
}

export function createBoard() {
  const picture = html("div", { class: "snl-picture" });
  const layer = html("div", { class: "snl-pieces" });
  const sheet = html("div", { class: "snl-sheet" }, picture, layer);
  const element = html("div", { class: "snl-window" }, sheet);
  let colours = [];
  let pieces = [];
  let standing = [];
  let width = 1;

  /** Show a board. Return the shape, width over height, of the room that it wants. */
  function setTable(table) {
    colours = table.colours;
    picture.innerHTML = table.picture; // The renderer has escaped every user's word in it.
    const box = picture.firstChild.viewBox.baseVal;
    const large = table.span > LARGE_SPAN;
    width = box.width;
    sheet.style.setProperty("--snl-square", `${10000 / width}%`);
    sheet.style.minWidth = large ? `${Math.max((LARGE_SQUARE_PX * width) / 100, 200)}px` : "";
    element.classList.toggle("snl-large", large);
    const scroller = { tabindex: 0, role: "group", "aria-label": "The board, which scrolls" };
    for (const [name, value] of Object.entries(scroller)) {
      if (large) element.setAttribute(name, value);
      else element.removeAttribute(name);
    }
    return large ? Math.max(box.width / box.height, 0.8) : box.width / box.height;
  }

  function follow([x, y], behavior = prefersStillness() ? "instant" : "smooth") {
    if (!element.classList.contains("snl-large")) return;
    const zoom = sheet.offsetWidth / width;
    const [left, top] = [x * zoom - element.clientWidth / 2, y * zoom - element.clientHeight / 2];
    element.scrollTo({ left, top, behavior });
  }

  function put(seat, place) {
    standing[seat] = place;
    Object.assign(pieces[seat].style, pose(place));
  }

  /** Stand every token in its place. With `ease`, those that must make room slide there. */
  function place(state, ease = false) {
    if (pieces.length !== state.places.length) {
      pieces = state.places.map((_, seat) =>
        html("div", { class: "snl-piece", "data-seat": seat }, token(seat, colours)),
      );
      layer.replaceChildren(...pieces);
    }
    if (!state.move) for (const left of layer.querySelectorAll(".snl-flash")) left.remove();
    state.places.forEach((to, seat) => {
      if (ease && standing[seat]) pieces[seat].animate([pose(standing[seat]), pose(to)], 160);
      put(seat, to);
      pieces[seat].classList.toggle("snl-up-next", seat === (state.turn ?? state.winner));
    });
  }

  /** Something that shows on the board for a moment. */
  function flash(content, frames, duration) {
    const piece = html("div", { class: "snl-flash", "aria-hidden": "true" }, content);
    layer.prepend(piece);
    piece.animate(frames, { duration, easing: "ease-out" }).onfinish = () => piece.remove();
  }

  function footprint(seat, spot, count) {
    const mark = svg(
      "svg",
      { viewBox: "-50 -50 100 100" },
      svg("circle", { r: 19, stroke: colours[seat] }),
      svg("text", { y: 8, fill: colours[seat] }, `${count}`),
    );
    flash(mark, [1, 1, 1, 0].map((opacity) => ({ ...pose(spot), opacity })), 1700);
  }

  function sparkle([x, y]) {
    for (let ray = 0; ray < 8; ray++) {
      const [dx, dy] = [Math.cos, Math.sin].map((f) => 85 * f((ray * Math.PI) / 4 + 0.3));
      const d = "M0-18 5-5 18 0 5 5 0 18-5 5-18 0-5-5Z";
      const star = svg("svg", { viewBox: "-50 -50 100 100" }, svg("path", { d }));
      const far = pose([x + dx, y + dy, 0.2], 90);
      flash(star, [pose([x, y, 0.6]), pose([x + dx * 0.7, y + dy * 0.7, 1.1], 45), far], 750);
    }
  }

  /** Hop square by square, then climb or slide. */
  async function travel({ seat, hops, jumps, special }, signal) {
    const piece = pieces[seat];
    const go = (to, frames, timing) => {
      signal.throwIfAborted();
      put(seat, to);
      follow(to);
      return perform(piece, frames, timing, signal);
    };
    const shake = (tilts, size, duration) => {
      const [x, y, scale = 1] = standing[seat];
      const frames = [0, ...tilts, 0].map((tilt) => pose([x, y, scale * (tilt ? size : 1)], tilt));
      return perform(piece, frames, duration, signal);
    };

    if (!hops.length) return shake([-16, 16, -12, 8], 1.1, 500);
    if (hops.length * HOP_MS <= LONGEST_WALK_MS) {
      for (const [index, to] of hops.entries()) {
        await go(to, hopFrames(standing[seat], to), HOP_MS);
        if (index < hops.length - 1) footprint(seat, to, index + 1);
      }
    } else {
      await go(hops.at(-1), [standing[seat], ...hops].map((to) => pose(to)), LONGEST_WALK_MS);
    }
    for (const { up, track } of jumps) {
      const [from, to] = [track[0], track.at(-1)];
      const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
      const duration = Math.min(550 + 1.3 * length, 1700, LONGEST_JUMPS_MS / jumps.length);
      if (jumps.length < 5) await (up ? shake([1], 1.3, 260) : shake([-14, 14, -14], 1.2, 380));
      if (up) await go(to, climbFrames(track, length), duration);
      else await go(to, slideFrames(track), { duration, easing: "ease-in-out" });
      if (up) sparkle(to);
    }
    if (special === "miss_turn") await shake([80, 80, 80], 0.85, 900); // It lies down for a nap.
    if (special === "roll_again") await shake([180, 360], 1.25, 700);
  }

  const look = (seat, behavior) => follow(standing[seat], behavior);
  return { element, setTable, place, travel, look };
}
