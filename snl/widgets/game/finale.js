// A win: confetti, and a card that says how lucky the game was.

import { html, setText, svg } from "../shared.js";
import { token } from "./board.js";

const CONFETTI = 70;
const CROSS = "M1 1 9 9M9 1 1 9";

/** Every length that a game can have, as bars, with this game's picked out. */
function luckChart({ bars, own, last }) {
  const [width, floor, tallest] = [300, 66, Math.max(...bars)];
  const step = width / bars.length;
  const height = (chance) => Math.max((44 * chance) / tallest, chance ? 0.7 : 0);
  const x = (own + 0.5) * step;
  const rects = bars.map((chance, bar) =>
    svg("rect", {
      x: (bar + 0.08) * step,
      y: floor - height(chance),
      width: 0.84 * step,
      height: height(chance),
      class: bar === own ? "snl-own" : null,
    }),
  );
  return svg(
    "svg",
    { class: "snl-luck", viewBox: "0 0 300 82", "aria-hidden": "true" },
    rects,
    svg("path", { d: `M${x} 16V${floor}`, class: "snl-pointer" }),
    svg("text", { x: Math.min(Math.max(x, 32), width - 32), y: 11, class: "snl-own" }, "this game"),
    svg("text", { x: 0, y: 80, "text-anchor": "start" }, "1 turn"),
    svg("text", { x: width, y: 80, "text-anchor": "end" }, last),
  );
}

export function createFinale(playAgain, closed) {
  const badge = html("div", { class: "snl-badge" });
  const title = html("p", { class: "snl-title" });
  const news = html("p", { class: "snl-news" });
  const luck = html("p", { class: "snl-verdict" });
  const chart = html("div");
  const again = html("button", { class: "snl-again", onclick: playAgain }, "Play again");
  const cross = html(
    "button",
    { class: "snl-close", "aria-label": "Close, to see the board", onclick: close },
    svg("svg", { viewBox: "0 0 10 10", "aria-hidden": "true" }, svg("path", { d: CROSS })),
  );
  const parts = [badge, title, news, chart, luck, again, cross];
  const card = html("div", { class: "snl-card", hidden: true }, parts);
  const sky = html("div", { class: "snl-sky", "aria-hidden": "true" });
  // The card comes and goes, so what it adds to the status line is spoken from here.
  const spoken = html("p", { class: "snl-unseen", "aria-live": "polite" });
  const element = html("div", { class: "snl-finale" }, card, sky, spoken);
  let wanted = true;

  function close() {
    closed();
    wanted = false;
    card.hidden = true;
  }

  function show(state, colours) {
    wanted ||= state.winner === null;
    card.hidden = state.winner === null || !wanted;
    setText(spoken, [state.news, state.luck?.words].filter(Boolean).join(" "));
    if (card.hidden) return sky.replaceChildren();
    badge.replaceChildren(token(state.winner, colours));
    setText(title, state.next);
    setText(news, state.news);
    setText(luck, state.luck?.words ?? "");
    chart.replaceChildren(state.luck ? luckChart(state.luck) : "");
  }

  function celebrate(colours) {
    const arrival = { duration: 450, easing: "cubic-bezier(.3, 1.6, .6, 1)" };
    card.animate({ transform: ["scale(.5)", "none"], opacity: [0, 1] }, arrival);
    const leap = [-9, 9].flatMap((tilt) => ["none", `translateY(-22%) rotate(${tilt}deg)`]);
    badge.animate({ transform: [...leap, "none"] }, { duration: 1100, iterations: 3 });
    const papers = [...colours, "#ffd34e", "#ffd34e", "#ee66a6", "#ffffff"];
    const between = (low, high) => low + Math.random() * (high - low);
    for (let i = 0; i < CONFETTI; i++) {
      const style = `left: ${between(0, 100)}%; background: ${papers[i % papers.length]}`;
      const paper = sky.appendChild(html("i", { style }));
      const fall = `translate(${between(-70, 70)}px, ${sky.clientHeight + 60}px)`;
      const spin = (turn) => `rotate3d(1, ${i % 3}, 1, ${turn}deg)`;
      const transform = [`translate(0, 0) ${spin(0)}`, `${fall} ${spin(between(500, 1400))}`];
      const timing = { duration: between(1500, 2700), delay: between(0, 900), easing: "ease-in" };
      paper.animate({ transform }, timing).onfinish = () => paper.remove();
    }
  }

  return { element, show, celebrate };
}
