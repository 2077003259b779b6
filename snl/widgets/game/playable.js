// One view of a game. It shows Python's state and asks for rolls, but never rolls or moves.

import {
  createHelp,
  createPlayers,
  createRealDie,
  createSetup,
  createSharing,
} from "./controls.js";
import { createDie } from "./die.js";
import { createFinale } from "./finale.js";
import {
  allow,
  connect,
  html,
  keepKeys,
  prefersStillness,
  pressOnce,
  setText,
  svg,
  watchSight,
} from "../shared.js";
import { createBoard, perform } from "./board.js";

const PAUSE_MS = 650; // before a computer rolls
const STILL_PAUSE_MS = 1400; // With no animation, the pause is the only time to read the move.
const REST_MS = 500;
const ASK_AGAIN_MS = 2000;
const ARROW = { d: "M6 1 1.5 5.5 6 10M2 5.5h11a4.5 4.5 0 0 1 0 9H9" };

const seatInView = (state) => state.move?.seat ?? state.turn ?? 0;
const takesFaces = ({ turn, players }) =>
  turn !== null && players.some(({ kind }) => kind === "person");

function ignoreAbort(error) {
  if (error.name !== "AbortError") throw error;
}

function fullScreenButton(root, signal) {
  const toggle = () =>
    document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
  const button = html("button", { onclick: toggle, hidden: !document.fullscreenEnabled });
  const label = () =>
    setText(button, document.fullscreenElement === root ? "Leave full screen" : "Full screen");
  document.addEventListener("fullscreenchange", label, { signal });
  label();
  return button;
}

/**
 * Show a game in `el`. `silence` is what to say if Python does not answer. With no Python at all,
 * the controls that need it are left out, and the element `simple` takes their place.
 */
export function showGame({ model, el }, { silence, simple } = {}) {
  const life = new AbortController();
  const latest = () => model.get("_state");
  const link = connect(model, silence);
  const sharingLink = connect(model, silence); // Its problems show beside its own field.

  let table = null;
  let step = null; // the step on show, or on its way
  let motion = null; // aborts the move that is being animated
  let pause = null; // aborts a computer's pause
  let asked = null; // a person's last request, until it is answered
  let previous = null; // the last state heard of
  let spoken = "";

  const board = createBoard();
  const die = createDie();
  const finale = createFinale(playAgain, focusRoll);
  const players = createPlayers(ask);
  const setup = createSetup(ask, simple);
  const realDie = createRealDie(enter);
  const help = createHelp(simple);
  const sharing = createSharing(sharingLink);
  const rollButton = html("button", { class: "snl-roll", onclick: roll }, "Roll the die");
  const arrow = svg("svg", { viewBox: "0 0 19 16", "aria-hidden": "true" }, svg("path", ARROW));
  const undoButton = html(
    "button",
    { class: "snl-undo", "data-counts": true, onclick: () => ask("undo") },
    [arrow, "Undo"],
  );
  const status = html("p", { class: "snl-status", role: "status" });
  const earlier = html("p", { class: "snl-earlier" });
  const waiting = html("p", { class: "snl-waiting", "aria-live": "polite" });
  const record = html("b");
  const notices = html("div", { class: "snl-alert", role: "alert" });
  const root = html("div", { class: "snl snl-play", lang: "en" });
  const spare = html("div", { class: "snl-spare" }, earlier);
  const throwing = html("div", { class: "snl-throw" }, die.element, rollButton, !simple && undoButton);
  const layout = html(
    "div",
    { class: "snl-layout", role: "group", "aria-label": "Snakes and Ladders" },
    html("div", { class: "snl-stage" }, board.element, finale.element),
    html(
      "div",
      { class: "snl-panel" },
      html("div", { class: "snl-rolling" }, throwing, !simple && realDie.element),
      link.alert,
      notices,
      html("div", { class: "snl-story" }, status, spare, waiting),
      players.element,
      html(
        "div",
        { class: "snl-foot" },
        html("span", { class: "snl-record" }, "Record: ", record),
        fullScreenButton(root, life.signal),
      ),
      setup.element,
    ),
    html("div", { class: "snl-more" }, help.element, simple ?? sharing.element),
  );
  const inSight = watchSight(root, sightChanged, life.signal);
  // Beside a real die's faces, a click on the picture is a slip.
  die.element.addEventListener("click", () => realDie.element.hidden && roll());

  const whoRolls = () => (motion || el.inert ? null : latest().roller);
  // Python drops a repeated roll. One is let through now and then, in case the first was lost.
  const isRepeat = () => asked?.action === "roll" && performance.now() - asked.at < ASK_AGAIN_MS;

  async function ask(action, details) {
    const own = (asked = { action, at: performance.now() });
    await link.ask(action, details);
    if (asked === own) asked = null;
    rollButton.classList.remove("snl-pressed");
    showControls(); // Whatever Python answers, a refusal too, they then show what is really so.
    cue();
  }

  function roll() {
    if (whoRolls() !== "person" || isRepeat()) return;
    rollButton.classList.add("snl-pressed");
    if (!prefersStillness()) die.rattle();
    ask("roll", { step, by: "person" });
  }

  function enter(face) {
    if (takesFaces(latest())) ask("enter", { face, step: motion ? null : step });
  }

  /** For buttons that go away when they are pressed. */
  function focusRoll() {
    rollButton.focus({ preventScroll: true });
  }

  function playAgain() {
    focusRoll();
    ask("new_game");
  }

  /** Let whoever is next roll: a person by the buttons or the queue, a computer after its pause. */
  function cue() {
    const { entered, undo } = latest();
    if (whoRolls() === "real-die") link.ask("roll", { step, by: "real-die" }, { quiet: true });
    setText(waiting, entered.length ? `Next: ${entered.join(", ")}` : "");
    undoButton.title = undo ?? "";
    allow(undoButton, undo);
    allow(rollButton, whoRolls() === "person");
    realDie.allowFaces(takesFaces(latest()));

    pause?.abort();
    if (whoRolls() !== "computer" || asked || !inSight()) return;
    pause = new AbortController();
    perform(root, null, prefersStillness() ? STILL_PAUSE_MS : PAUSE_MS, pause.signal)
      .then(() => link.ask("roll", { step, by: "computer" }, { quiet: true }))
      .catch(ignoreAbort);
  }

  function sightChanged() {
    if (!motion) board.look(seatInView(latest()), "instant");
    cue();
  }

  function showControls() {
    const state = latest();
    setup.show(state, table);
    players.showKinds(state);
    realDie.show(state, table);
    sharing.show((model.get("site") ?? "") + state.address);
  }

  /** Show a state at rest. */
  function settle(state, ease = false) {
    const [last, before = ""] = state.told;
    board.place(state, ease);
    die.show(state.face, table.faces);
    players.show(state, table.colours);
    finale.show(state, table.colours);
    layout.style.setProperty("--snl-player", table.colours[state.turn ?? state.winner ?? 0]);
    if (root.dataset.step !== `${state.step}`) board.look(seatInView(state), "instant");
    if (spoken !== state.step + state.next) {
      status.replaceChildren(last ? `${last} ` : "", html("b", {}, state.next));
    }
    spoken = state.step + state.next;
    setText(earlier, before);
    setText(record, state.record ?? "–");
    setText(notices, state.notices.join("\n"));
    root.dataset.step = state.step;
  }

  async function animate(state) {
    const { signal } = (motion = new AbortController());
    if (prefersStillness()) {
      settle(state);
      // The button rests all the same, or two quick presses would play two people's turns.
      if (state.move.thrown) await perform(root, null, REST_MS, signal);
    } else {
      board.look(state.move.seat);
      die.show(state.face, table.faces);
      if (state.move.thrown) await die.tumble(step, signal);
      await board.travel(state.move, signal);
    }
    motion = null;
    settle(latest(), !prefersStillness());
    if (state.winner !== null && !prefersStillness()) finale.celebrate(table.colours);
    cue();
  }

  function update() {
    const state = latest();
    const sameTable = table === model.get("_table");
    if (!sameTable) {
      table = model.get("_table");
      layout.style.setProperty("--snl-shape", board.setTable(table));
      help.show(table);
    }
    const moved = state.step !== step;
    if (moved) {
      const follows = state.move && previous?.step === state.step - 1;
      if (motion) settle(previous); // Undo, another view or a cell is quicker than this animation.
      motion?.abort();
      motion = null;
      step = state.step;
      asked = null;
      if (follows && inSight()) animate(state).catch(ignoreAbort);
    }
    previous = state;
    if (!motion || prefersStillness()) settle(state, moved && sameTable && !prefersStillness());
    showControls();
    cue();
  }

  root.append(layout);
  el.append(root);
  keepKeys(root);
  pressOnce(root, "button, .snl-die");
  model.on("change:_state", update);
  model.on("change:_table", update);
  update();

  return () => {
    for (const controller of [life, motion, pause]) controller?.abort();
    model.off("change:_state", update);
    model.off("change:_table", update);
    link.close();
    sharingLink.close();
  };
}

export default { render: (view) => showGame(view) };
