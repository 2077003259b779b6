// What a phone keeps of each game: the record, and the length of each game that was played alone.

import { copy, html, setText, svg } from "../shared.js";
import { counted, sum } from "./odds.js";
import { ifAllowed } from "./standalone.js";

const unsaved = {};

/** `{record, solo: {id: [turns, finished]}}`, read afresh since another tab may have added to it. */
export function kept(key, change) {
  const name = `snl-1:${key}`;
  const found = { solo: {}, ...(unsaved[name] ?? ifAllowed(() => JSON.parse(localStorage[name]))) };
  if (change) {
    change(found);
    const isSaved = ifAllowed(() => localStorage.setItem(name, JSON.stringify(found)) ?? true);
    unsaved[name] = isSaved ? null : found;
  }
  return { ...found, isSaved: !unsaved[name] };
}

/** The solved curve, and under it a dot for each game. One that was given up is hollow. */
function tallyChart({ bars, step, last }, games) {
  const x = (bar) => (300 * (bar + 0.5)) / bars.length;
  const points = bars.map((chance, bar) => [x(bar), 70 - (62 * chance) / Math.max(...bars)]);
  const piles = [];
  const dots = games.map(([turns, finished]) => {
    const bar = Math.floor((Math.max(turns, 1) - 1) / step);
    piles[bar] = (piles[bar] ?? 0) + 1;
    return svg("circle", {
      cx: x(bar),
      cy: 70 + 6 * piles[bar],
      r: 2.5,
      class: !finished && "snl-open",
    });
  });
  const foot = 88 + 6 * Math.max(1, ...piles.flat());
  return svg(
    "svg",
    { class: "snl-luck", viewBox: `-2 0 304 ${foot + 4}`, "aria-hidden": "true" },
    svg("path", { d: `M0 70L${points.join("L")}L300 70Z` }),
    dots,
    svg("text", { x: 300, y: 14, "text-anchor": "end" }, "all games, solved"),
    svg("text", { y: foot }, "1 turn"),
    svg("text", { x: 300, y: foot, "text-anchor": "end" }, last),
  );
}

export function createTally() {
  const [words, chart, outcome] = [html("p"), html("div"), html("span", { "aria-live": "polite" })];
  const field = html("textarea", { readonly: true, rows: 3, "aria-label": "Lengths in turns" });
  const button = html("button", { onclick: () => copy(field, outcome) }, "Copy");
  const list = html("div", { class: "snl-sharing" }, field, button, outcome);
  const title = html("summary", {}, "Your one-player games");
  const element = html("details", { class: "snl-tally" }, title, words, chart, list);

  /** `curve(turns)` gives the solved lengths, at least as far as that. */
  function show(name, games, isSaved, curve) {
    const lengths = games.filter(([, finished]) => finished).map(([turns]) => turns);
    const [done, left] = [lengths.length, games.length - lengths.length];
    const mean = done ? `, in ${(sum(lengths) / done).toFixed(1)} turns on average` : "";
    const sentences = [
      games.length ? `${name}: ${counted(done, "game")} finished${mean}.` : `${name}: none yet.`,
      !games.length && "Choose 1 player, and play to the end.",
      left && `${counted(left, "game")} given up. Leaving out long games makes a mean too low.`,
      !isSaved && "This browser keeps nothing, so copy them before you leave.",
    ];
    setText(words, sentences.filter(Boolean).join(" "));
    const solved = games.length && curve(Math.max(...games.map(([turns]) => turns)));
    chart.replaceChildren(solved ? tallyChart(solved, games) : "");
    const text = games.map(([turns, finished]) => `${finished ? turns : "gave up"}\n`).join("");
    if (field.value !== text) [field.value, outcome.textContent] = [text, ""];
    list.hidden = !games.length;
  }

  return { element, show };
}
