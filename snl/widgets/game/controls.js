// The parts around the board: players, set-up, real die, rules and sharing.
// Each has an `element`, and a `show` that brings it into line with what Python last said.

import { facePicture } from "./die.js";
import { allow, copy, html, setText } from "../shared.js";
import { SHAPE_NAMES, token } from "./board.js";

const MOST_FACE_BUTTONS = 12;
const SWITCH_LABELS = {
  chances: "Show the chances of winning",
  shading: "Shade by expected turns left",
  "real-die": "Enter the face of a real die",
};

const options = (pairs) => pairs.map(([value, label]) => html("option", { value }, label));
const checkbox = (change) =>
  html("input", { type: "checkbox", onchange: (e) => change(e.target.checked) });
const choice = (pairs, change, attributes) =>
  html("select", { ...attributes, onchange: (e) => change(e.target.value) }, options(pairs));

function playerRow(seat, colours, ask) {
  const name = `Player ${seat + 1}`;
  const kind = choice(
    Object.entries({ person: "Person", computer: "Computer" }),
    (kind) => ask("seat", { seat, kind }),
    { "aria-label": `${name} is played by` },
  );
  const turn = html("span", { class: "snl-turn" });
  const where = html("span", { class: "snl-where" });
  const bar = html("span");
  const share = html("span", { class: "snl-share" });
  const gauge = html("span", { class: "snl-bar" }, bar);
  const chance = html("div", { class: "snl-chance" }, gauge, share);
  const shape = html("span", { class: "snl-unseen" }, `, the ${SHAPE_NAMES[seat]}, `);
  const element = html(
    "li",
    { style: `--snl-player: ${colours[seat]}` },
    token(seat, colours),
    html("div", { class: "snl-who" }, html("b", {}, name), shape, " ", turn, " ", where),
    kind,
    chance,
  );

  function show(state) {
    const [up, won] = [seat === state.turn, seat === state.winner];
    const waits = state.winner === null && state.waiting.includes(seat);
    element.setAttribute("aria-current", up);
    element.classList.toggle("snl-lit", up || won);
    setText(turn, won ? "winner" : up ? "to roll" : waits ? "waits" : "");
    setText(where, state.players[seat].where);
    chance.hidden = !state.chances;
    if (state.chances) {
      bar.style.width = `${100 * state.chances[seat].share}%`;
      setText(share, `${state.chances[seat].words} to win`);
    }
  }

  return { element, show, kind };
}

export function createPlayers(ask) {
  const element = html("ol", { class: "snl-players", "aria-label": "Players" });
  const rows = [];

  function show(state, colours) {
    while (rows.length > state.players.length) rows.pop().element.remove();
    while (rows.length < state.players.length) {
      rows.push(playerRow(rows.length, colours, ask));
      element.append(rows.at(-1).element);
    }
    for (const row of rows) row.show(state);
  }

  function showKinds(state) {
    state.players.forEach(({ kind }, seat) => rows[seat] && (rows[seat].kind.value = kind));
  }

  return { element, show, showKinds };
}

export function createSetup(ask, simple) {
  const board = choice([], (key) => ask("board", { key }), { "aria-label": "Board" });
  const count = choice(
    [1, 2, 3, 4].map((n) => [n, n === 1 ? "1 player" : `${n} players`]),
    (n) => ask("count", { count: Number(n) }),
    { "aria-label": "Number of players" },
  );
  const exact = checkbox((on) => ask("exact", { on }));
  const exactLabel = html("span");
  const house = html("p", { class: "snl-house" });
  const switches = Object.entries(SWITCH_LABELS).map(([name, label]) => {
    const box = checkbox((on) => ask("switch", { name, on }));
    return { name, box, row: html("label", {}, box, label) };
  });
  const element = html(
    "div",
    { class: "snl-setup" },
    html(
      "div",
      { class: "snl-choices", role: "group", "aria-label": "Set-up. A change starts a new game" },
      board,
      count,
      html("label", {}, exact, exactLabel),
      html("button", { onclick: () => ask("new_game") }, "New game"),
    ),
    !simple && html("div", { class: "snl-switches" }, switches.map(({ row }) => row)),
    house,
  );

  function show(state, table) {
    if (`${[...board.options].map((o) => [o.value, o.textContent])}` !== `${table.boards}`) {
      board.replaceChildren(...options(table.boards));
    }
    board.value = table.board;
    count.value = state.players.length;
    exact.checked = table.exact;
    setText(exactLabel, table.bounce ? "Bounce finish" : "Exact finish");
    house.hidden = !table.houseRules.length;
    setText(house, `House rules: ${table.houseRules.join(" ")}`);
    for (const { name, box } of switches) box.checked = state.switches.includes(name);
  }

  return { element, show };
}

/** A button for each face of a real die, or a list if there are many. */
export function createRealDie(enter) {
  const element = html("div", { class: "snl-real", role: "group", "aria-label": "A real die" });
  let shownFaces = "";

  // The same face may well come twice, and quickly.
  const button = (attributes, content) =>
    html("button", { ...attributes, "data-counts": true }, content);

  function build(faces) {
    if (faces.length > MOST_FACE_BUTTONS) {
      const face = choice(faces.map((f) => [f, f]), () => {}, { "aria-label": "The face rolled" });
      return [face, button({ onclick: () => enter(face.value) }, "Move by this face")];
    }
    return faces.map((face) =>
      button(
        { class: "snl-pick", "aria-label": `I rolled ${face}`, onclick: () => enter(face) },
        facePicture(face, faces),
      ),
    );
  }

  function show(state, { faces }) {
    element.hidden = !state.switches.includes("real-die");
    if (element.hidden || shownFaces === `${faces}`) return;
    shownFaces = `${faces}`;
    element.replaceChildren(...build(faces));
  }

  const allowFaces = (on) => element.querySelectorAll("button").forEach((face) => allow(face, on));

  return { element, show, allowFaces };
}

export function createHelp(simple) {
  const body = html("div");
  const element = html("details", {}, html("summary", {}, "How it works"), body);

  function show({ last, rules, layout }) {
    const aim =
      "Take turns to roll the die, and move your token that many squares along the numbers. " +
      "Land at the foot of a ladder and you climb it. Land on a snake’s head and you slide to " +
      `its tail. Tokens can share a square. The first on square ${last} wins.`;
    const records =
      "The record is the fewest rolls in which a person has won on this board with these rules. " +
      `It is kept on this device alone.${simple ? "" : " Undoing a random roll forfeits it."}`;
    const paragraphs = [aim, rules.join(" "), ...layout, records];
    body.replaceChildren(...paragraphs.map((words) => html("p", {}, words)));
  }

  return { element, show };
}

export function createSharing({ ask, alert }) {
  const field = html("input", { type: "text", "aria-label": "Set-up", spellcheck: "false" });
  const outcome = html("span", { "aria-live": "polite" });
  const open = () => ask("open", { address: field.value });
  const hint =
    "This holds the board, the players and the rules. " +
    "To reopen it, paste it here and press Open, or give it to snl.play.";
  const element = html(
    "details",
    {},
    html("summary", {}, "Share this set-up"),
    html("p", {}, hint),
    html(
      "div",
      { class: "snl-sharing" },
      field,
      html("button", { onclick: () => copy(field, outcome, address) }, "Copy"),
      html("button", { onclick: open }, "Open"),
      outcome,
    ),
    alert,
  );
  let address = "";

  field.addEventListener("keydown", (event) => event.key === "Enter" && open());

  function show(text) {
    if (text === address) return; // A roll must not wipe what somebody is pasting.
    field.value = address = text;
    setText(outcome, "");
  }

  return { element, show };
}
