// The die: a cube that tumbles and comes to rest on the face that Python rolled.

import { html, svg } from "../shared.js";
import { perform } from "./board.js";

const TUMBLE_MS = 620;
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const STAR = "M0-30 9-11 30-9 14 6 19 27 0 16-19 27-14 6-30-9-9-11Z";
const SIDES = ["Y(0deg)", "X(90deg)", "Y(90deg)", "Y(-90deg)", "X(-90deg)", "Y(180deg)"];

/** A face, as pips if every face of its die can be. Before the first roll it is a star. */
export function facePicture(face, faces) {
  let marks = svg("path", { d: STAR });
  if (face !== null && faces.at(-1) <= 6) {
    marks = PIPS[face].map((cell) =>
      svg("circle", { cx: 26 * ((cell % 3) - 1), cy: 26 * (Math.floor(cell / 3) - 1), r: 10 }),
    );
  } else if (face !== null) {
    const size = Math.min(60, 125 / face.length);
    marks = svg("text", { y: 0.36 * size, "font-size": size }, face);
  }
  const frame = { class: "snl-face", viewBox: "-50 -50 100 100", "aria-hidden": "true" };
  return svg("svg", frame, marks);
}

/** What the six sides show. As on a real die, the lowest face is opposite the highest. */
function sidesAround(face, faces) {
  const front = faces.indexOf(face);
  const back = faces.at(-1 - Math.max(front, 0));
  const others = faces.filter((other) => other !== face && other !== back);
  return [face, ...[0, 1, 2, 3].map((i) => others[i] ?? faces[i % faces.length]), back];
}

export function createDie() {
  const sides = SIDES.map((turn) =>
    html("div", { class: "snl-side", style: `--snl-turn: rotate${turn}` }),
  );
  // A smaller cube inside stops the page from showing through the rounded corners.
  const core = SIDES.map((turn) =>
    html("div", { class: "snl-core", style: `--snl-turn: rotate${turn}` }),
  );
  const cube = html("div", { class: "snl-cube" }, core, sides);
  const element = html("div", { class: "snl-die", "aria-hidden": "true" }, cube);
  let rattling = null;

  /** Answer a click at once, while Python's roll is on its way. */
  function rattle() {
    const transform = [[-14, -16], [25, -60], [-50, 30], [-14, -16]].map(
      ([x, y], i) => `translateY(${i % 3 ? -0.25 : 0}em) rotateX(${x}deg) rotateY(${y}deg)`,
    );
    rattling = cube.animate({ transform }, { duration: 260, iterations: 4 });
  }

  function show(face, faces) {
    rattling?.cancel();
    element.dataset.face = face ?? "";
    sidesAround(face, faces).forEach((shown, side) => {
      sides[side].replaceChildren(facePicture(shown, faces));
    });
  }

  function tumble(step, signal) {
    const way = step % 2 ? 1 : -1;
    const frames = [
      [0, 0, 1],
      [0.3, -0.5, 0.55],
      [0.62, 0, 0.17],
      [0.8, -0.14, 0.04],
      [1, 0, 0],
    ].map(([offset, lift, left]) => ({
      offset,
      transform:
        `translateY(${lift}em) rotateX(${-14 + 450 * left}deg) ` +
        `rotateY(${-16 + way * 540 * left}deg)`,
    }));
    return perform(cube, frames, TUMBLE_MS, signal);
  }

  return { element, rattle, show, tumble };
}
