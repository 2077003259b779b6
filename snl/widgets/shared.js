// What the widgets share in the browser. base.py is the other end.

const PATIENCE_MS = 4000;
const BURST_MS = 1000;
const SILENCE =
  "Python is not answering. It may be busy with another cell. " +
  "If the kernel was restarted, run this cell again.";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

/** An HTML element. Children that are strings stay text, whatever they hold. */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** An SVG element. */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Change an element's text only if it differs, so that a screen reader does not repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Copy a field's text, and say so in `outcome`. Only secure pages may use the clipboard. */
export async function copy(field, outcome, text = field.value) {
  field.value = text;
  try {
    await navigator.clipboard.writeText(text);
    setText(outcome, "Copied.");
  } catch {
    field.select();
    setText(outcome, document.execCommand("copy") ? "Copied." : "Selected. Copy it from there.");
  }
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Keep Jupyter from taking keys for shortcuts that would lose work: "d d" deletes the cell, and
 * Enter with any modifier runs it again. Escape hands the keyboard back to the notebook.
 */
export function keepKeys(root) {
  root.tabIndex = -1; // A click between the controls leaves the focus in here too.
  root.addEventListener("keydown", (event) => {
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    const forJupyter = event.key === "Escape" || (isChord && event.key !== "Enter");
    if (!forJupyter) event.stopPropagation();
  });
}

/**
 * Let a double click or a held key press a button once: by the second time, something else may be
 * in its place. A button with `data-counts`, such as Undo, counts clicks that many ms apart.
 */
export function pressOnce(root, pressable = "button") {
  let pressedAt = -Infinity;

  function swallow(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  function click(event) {
    if (!event.target.closest(pressable)) return;
    const slipMs = Number(event.target.closest("[data-counts]")?.dataset.counts ?? BURST_MS);
    // A browser counts on for as long as the clicks keep coming, and those cannot all be slips.
    if (event.detail > 1 && event.timeStamp - pressedAt < slipMs) swallow(event);
    else pressedAt = event.timeStamp;
  }

  function press(event) {
    const moves = /^(Arrow|Tab$|Page)/.test(event.key) || event.ctrlKey || event.metaKey;
    if (event.repeat && !moves && event.target.closest(pressable)) swallow(event);
  }

  root.addEventListener("click", click, { capture: true });
  root.addEventListener("keydown", press, { capture: true });
}

/** Call `changed` whenever `element` may have come into sight or left it. Return a test for it. */
export function watchSight(element, changed, signal) {
  let inView = false;
  const observer = new IntersectionObserver((entries) => {
    inView = entries.at(-1).isIntersecting;
    changed();
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  document.addEventListener("visibilitychange", changed, { signal });
  return () => inView && !document.hidden;
}

/** Grey a button out, or bring it back. `disabled` would drop the keyboard's focus. */
export const allow = (button, on) => button.setAttribute("aria-disabled", !on);

/**
 * A view's line to Python.
 *
 * `ask(action, details)` calls the widget's `_on_<action>(**details)`. Once the traits that it
 * changed have arrived, it resolves to what went wrong, or to "". `alert` is an element for the
 * view to place: it shows that problem, or says that Python is silent. A `quiet` request is one
 * that no person made, so it leaves an earlier problem on show. The problem of an `aside` request
 * is its caller's to show. `answered()` resolves once every request so far is answered, and
 * `settled()` no later than the alert speaks, to whether they are. Call `close` when the view goes.
 */
export function connect(model, silence = SILENCE) {
  const alert = html("div", { class: "snl-alert", role: "alert" });
  const waiting = new Map();
  let problem = "";
  let watchdog = null;
  let lastRequest = null;

  function tellOfSilence() {
    setText(alert, silence);
    // Someone who asked, and still has the view on screen, must not miss it.
    const view = alert.closest(".snl")?.getBoundingClientRect();
    const isWatched = view?.bottom > 0 && view.top < innerHeight;
    const isAwaited = [...waiting.values()].some(({ quiet }) => !quiet);
    if (isWatched && isAwaited) alert.scrollIntoView({ block: "nearest" });
  }

  function watch() {
    watchdog ??= setTimeout(tellOfSilence, PATIENCE_MS);
  }

  function hear(message) {
    const request = waiting.get(message.answers);
    if (!request) return; // It answers another view.
    waiting.delete(message.answers);
    clearTimeout(watchdog);
    watchdog = null;
    if (waiting.size) watch();
    if (message.problem || !request.quiet) problem = request.aside ? "" : message.problem;
    setText(alert, problem);
    request.resolve(message.problem);
  }

  function ask(action, details = {}, { quiet = false, aside = false } = {}) {
    lastRequest = new Promise((resolve) => {
      const id = Math.random().toString(36).slice(2);
      waiting.set(id, { resolve, quiet, aside });
      watch();
      try {
        model.send({ id, action, details });
      } catch {
        tellOfSilence(); // The kernel has gone, and the line with it.
      }
    });
    return lastRequest;
  }

  const answered = () => Promise.resolve(lastRequest).then(() => true);
  const settled = () =>
    Promise.race([answered(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false))]);

  function close() {
    clearTimeout(watchdog);
    model.off("msg:custom", hear);
  }

  model.on("msg:custom", hear);
  return { ask, answered, settled, alert, close };
}
