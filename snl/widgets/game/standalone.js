// What a page of its own needs in place of Jupyter.

/** Follow the address's theme, or else the system's. Return the address's. */
export function followTheme() {
  const theme = new URLSearchParams(location.search).get("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    const dark = theme ? /dark/i.test(theme) : system.matches;
    document.documentElement.toggleAttribute("data-snl-dark", dark);
  };
  system.addEventListener("change", follow);
  follow();
  return theme;
}

/** As much of a Jupyter widget's model as the view uses. */
export function createModel(send) {
  const traits = {};
  const listeners = {};
  return {
    traits,
    send,
    get: (name) => traits[name],
    on: (event, listener) => (listeners[event] ??= new Set()).add(listener),
    off: (event, listener) => listeners[event].delete(listener),
    emit: (event, detail) => listeners[event]?.forEach((listener) => listener(detail)),
  };
}

/** What `use` returns, or null: a browser's storage may be full, or forbidden. */
export function ifAllowed(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
