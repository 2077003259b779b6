// The mean, and the chart of how long a game lasts, against the starting board's.

import { html, setText, svg } from "../shared.js";

const PLOT = { left: 38, right: 368, top: 8, bottom: 104, width: 380, height: 138 };
const COMPARE = "Compare later edits with the board and rules on show";
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

/** The least of 1, 2 and 5 times a power of ten that is as great as `number`. */
function roundUp(number) {
  const power = 10 ** Math.floor(Math.log10(number));
  return [1, 2, 5, 10].find((step) => step * power >= number) * power;
}

function chartShapes({ width, tick, last, now, start }) {
  const [highest, before] = [now, start].map(({ bars }) => Math.max(...bars));
  // A starting board that dwarfs this one runs off the top, so that this one can still be read.
  const tallest = (highest && Math.min(Math.max(highest, before), 3 * highest)) || before || 1;
  const step = roundUp(tallest / 3);
  const top = Math.ceil(tallest / step) * step;
  const x = (turns) => PLOT.left + (Math.min(turns, last) / last) * (PLOT.right - PLOT.left);
  const y = (chance) => PLOT.bottom - Math.min(chance / top, 1.05) * (PLOT.bottom - PLOT.top);
  const label = (words, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, words);
  // Each bar is centred on the whole numbers of turns that it holds.
  const stairs = ({ bars }) =>
    `M${x(0.5)} ${y(0)}${bars.map((p, bar) => `V${y(p)}H${x((bar + 1) * width + 0.5)}`).join("")}`;
  const meanLine = ({ mean }, name) =>
    mean === null || mean > last
      ? []
      : [svg("path", { class: name, d: `M${x(mean)} ${y(0)}V${PLOT.top}` })];

  const shapes = [];
  for (let line = 0; line * step <= top * 1.001; line++) {
    const at = y(line * step);
    shapes.push(svg("path", { class: "snl-grid", d: `M${PLOT.left} ${at}H${PLOT.right}` }));
    shapes.push(label(percent.format(line * step), PLOT.left - 6, at + 4, "end"));
  }
  for (let turns = 0; turns <= last; turns += tick) {
    shapes.push(label(short.format(turns), x(turns), PLOT.bottom + 15, "middle"));
  }
  const bars = width > 1 ? `, in bars of ${short.format(width)}` : "";
  return [
    ...shapes,
    label(`Turns for one token to finish${bars}`, x(last / 2), PLOT.height - 3, "middle"),
    svg("path", { class: "snl-now", d: `${stairs(now)}V${y(0)}Z` }),
    svg("path", { class: "snl-before", d: stairs(start) }),
    ...meanLine(start, "snl-mean-before"),
    ...meanLine(now, "snl-mean-now"),
  ];
}

export function createFigures(ask) {
  const mean = html("b", { class: "snl-mean" });
  const change = html("span", { class: "snl-change" });
  const facts = html("p", { class: "snl-facts" });
  const unsolved = html("p", { class: "snl-unsolved" });
  const chart = svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" });
  const compare = html(
    "button",
    { class: "snl-link", title: COMPARE, onclick: () => ask("compare") },
    "Compare from here",
  );
  const legend = html(
    "p",
    { class: "snl-chart-key" },
    html("span", { class: "snl-key-now" }, "Now"),
    html("span", { class: "snl-key-before" }, "Starting board"),
    html("span", { class: "snl-key-mean" }, "Mean"),
    compare,
  );
  const plot = html("div", { class: "snl-chart" }, legend, chart);
  const element = html(
    "div",
    { class: "snl-figures" },
    html(
      "p",
      { class: "snl-headline", role: "status" },
      mean,
      " ",
      html("span", {}, html("b", {}, "turns on average"), " ", change),
    ),
    plot,
    unsolved,
    facts,
  );

  function show(state) {
    setText(mean, state.summary?.mean ?? "?");
    setText(change, state.summary?.change ?? "");
    setText(facts, state.summary?.facts ?? "");
    setText(unsolved, state.unsolved ?? "");
    compare.setAttribute("aria-disabled", state.isStart);
    plot.hidden = !state.chart;
    if (!state.chart) return;
    const about = "The chance of each length of game, now and on the starting board.";
    chart.setAttribute("aria-label", `${about} ${state.summary.facts}`);
    chart.replaceChildren(...chartShapes(state.chart));
  }

  return { element, show };
}
