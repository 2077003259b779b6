// One view of a model's game. It shows Python's state and asks for choices, but never moves.

import {
  allow,
  connect,
  html,
  keepKeys,
  prefersStillness,
  pressOnce,
  setText,
  watchSight,
} from "../shared.js";

const THINKING_MS = 1100; // before a computer chooses: time to read the last move
const SLIP_MS = 250; // While the turn stays with one seat, a slower second click is meant.
const SLIDE = { duration: 450, easing: "ease-in-out" };
const COLUMNS = ["Move", "State", "Choice", "Cost", "Better"];

const tokensIn = (stage) => [...stage.querySelectorAll(".snl-seat")];

function button(name, key, act) {
  const onclick = (event) => event.currentTarget.ariaDisabled !== "true" && act();
  return html("button", { onclick, "aria-keyshortcuts": key, title: key && `Key: ${key}` }, name);
}

/** Show the state. Tokens on a board slide from where they were. */
function showState(stage, { svg, text }) {
  stage.classList.toggle("snl-words", !svg);
  if (!svg) return setText(stage, text);
  const before = new Map(tokensIn(stage).map((token) => [token.dataset.seat, token.getBBox()]));
  stage.innerHTML = svg; // Our renderer wrote it, and escaped the user's words.
  for (const token of prefersStillness() ? [] : tokensIn(stage)) {
    const [from, to] = [before.get(token.dataset.seat), token.getBBox()];
    if (from) token.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, SLIDE);
  }
}

function createSeat(seat, ask) {
  const name = `Player ${seat + 1}`;
  const kind = html(
    "select",
    { "aria-label": `${name} is`, onchange: () => ask("seat", { seat, kind: kind.value }) },
    html("option", { value: "person" }, "Person"),
    html("option", { value: "computer" }, "Computer"),
  );
  const [worth, fill] = [html("span", { class: "snl-worth" }), html("span")];
  const bar = html("span", { class: "snl-bar" }, fill);
  const element = html("li", {}, html("b", {}, name), kind, worth, bar);

  function show(view) {
    const own = view.seats[seat];
    element.style.setProperty("--snl-player", own.colour);
    element.classList.toggle("snl-lit", view.turn === seat);
    kind.value = own.kind;
    setText(worth, own.worth ?? "");
    bar.hidden = own.share == null;
    fill.style.width = `${100 * own.share}%`;
  }
  return { element, show };
}

function reviewOf({ seat, rows, verdict, choices }, stakes) {
  const cells = (tag, texts) => texts.map((text) => html(tag, {}, text));
  const costs = choices.map((row) => html("tr", { class: row[4] && "snl-slip" }, cells("td", row)));
  const table = html("table", {}, html("tr", {}, cells("th", COLUMNS)), costs);
  const sums = rows.map(([name, sum]) => html("div", {}, cells("dt", [name]), cells("dd", [sum])));
  return html(
    "div",
    { class: "snl-review" },
    html("b", {}, `Luck and skill for Player ${seat + 1}: ${stakes.toLowerCase()}`),
    html("dl", {}, sums),
    html("p", {}, verdict),
    costs.length > 0 && html("details", {}, html("summary", {}, "What each choice cost"), table),
  );
}

function render({ model, el }) {
  const latest = () => model.get("_view");
  const life = new AbortController();
  const link = connect(model);
  const whoChooses = () => latest().seats[latest().turn]?.kind;
  let shown = {};
  let thinking = null;

  async function ask(action, details) {
    await link.ask(action, details);
    update(); // After a refusal too, the controls show what is really so.
  }

  const hint = button("Hint", "H", () => ask("hint", { step: shown.step }));
  const undo = button("Undo", "U", () => ask("undo"));
  const again = button("New game", "N", () => ask("new_game"));
  undo.dataset.counts = "";
  const seats = latest().seats.map((_, seat) => createSeat(seat, ask));
  const stage = html("div", { class: "snl-stage" });
  const choices = html("div", { class: "snl-choices", role: "group", "aria-label": "Choices" });
  const status = html("p", { class: "snl-status", role: "status" });
  const earlier = html("div", { class: "snl-earlier" });
  const problem = html("div", { class: "snl-alert", role: "alert" });
  const reviews = html("div", { class: "snl-reviews" });
  const name = latest().name;
  const title = name && html("b", { class: "snl-title" }, name);
  const layout = html(
    "div",
    { class: "snl-layout", role: "group", "aria-label": name || "A game" },
    html("div", { class: "snl-scene" }, title, stage, reviews),
    html(
      "div",
      { class: "snl-panel" },
      choices,
      html("div", { class: "snl-tools" }, hint, undo, again),
      html("div", {}, link.alert, problem, html("div", { class: "snl-story" }, status, earlier)),
      html("p", { class: "snl-stakes" }, latest().stakes),
      html("ul", { class: "snl-seats" }, seats.map(({ element }) => element)),
    ),
  );
  const root = html("div", { class: "snl snl-model", lang: "en" }, layout);
  const inSight = watchSight(root, cue, life.signal);

  function showChoices({ step, turn, next, choices: offered }) {
    const buttons = offered.map(({ label, worth, best }, choice) => {
      const made = button(label, choice < 9 && choice + 1, () => ask("choose", { step, choice }));
      if (worth) made.append(html("small", {}, best ? ` ★ ${worth}` : ` ${worth}`));
      made.classList.toggle("snl-best", Boolean(best));
      if (turn === shown.turn) made.dataset.counts = SLIP_MS;
      allow(made, whoChooses() === "person");
      return made;
    });
    // The result takes their place, so that one click too many does nothing.
    if (turn === null) buttons.push(html("button", { "aria-disabled": "true" }, next));
    const focused = [...choices.children].indexOf(document.activeElement);
    choices.replaceChildren(...buttons);
    if (focused >= 0) (buttons[focused] ?? buttons.at(-1)).focus({ preventScroll: true });
  }

  /** A computer plays only while it can be seen. Python drops a second view's request. */
  function cue() {
    clearTimeout(thinking);
    if (whoChooses() !== "computer" || !inSight()) return;
    const { step } = latest();
    thinking = setTimeout(() => link.ask("choose", { step }, { quiet: true }), THINKING_MS);
  }

  function update() {
    const view = latest();
    for (const seat of seats) seat.show(view);
    if (view === shown) return;
    const [last, ...before] = view.told;
    if (view.svg !== shown.svg || view.text !== shown.text) showState(stage, view);
    layout.style.setProperty("--snl-player", view.seats[view.turn]?.colour ?? "#52616b");
    showChoices(view);
    shown = view;
    allow(hint, view.hint);
    allow(undo, view.undo);
    status.replaceChildren(last ? `${last} ` : "", html("b", {}, view.next));
    earlier.replaceChildren(...before.map((words) => html("p", {}, words)));
    setText(problem, view.problem);
    reviews.replaceChildren(...view.reviews.map((review) => reviewOf(review, view.stakes)));
    root.dataset.step = view.step;
    cue();
  }

  root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const buttons = event.target.closest("select") ? [] : root.querySelectorAll("button");
    [...buttons].find((each) => each.ariaKeyShortcuts === event.key.toUpperCase())?.click();
  });
  el.append(root);
  keepKeys(root);
  pressOnce(root);
  model.on("change:_view", update);
  update();

  return () => {
    clearTimeout(thinking);
    life.abort();
    model.off("change:_view", update);
    link.close();
  };
}

export default { render };
