// Text fields that show Python's values. A field's `defaultValue` is Python's, so any other value
// is someone's typing. Typing stays until Python takes it or its owner cancels it.

import { html } from "../shared.js";

export const textBox = (attributes) =>
  html("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });
export const numberBox = (attributes) => textBox({ inputmode: "numeric", ...attributes });
export const isTyped = (field) => field.value !== field.defaultValue;

/** Show Python's value in a field, unless that would wipe out typing. */
export function setField(field, value) {
  const line = `${value}`.replace(/[\r\n]/g, " "); // Or it would differ, and seem typed in.
  if (!isTyped(field)) field.value = line;
  field.defaultValue = line;
}

/**
 * Make some fields one edit: Enter or leaving them all asks for `request()`, and Escape cancels.
 * `attempt(request, cancel, retry)` resolves to a note on show, if Python refuses.
 * Return a function that cancels.
 */
export function onCommit(fields, attempt, request) {
  const typing = () => JSON.stringify(fields.map((field) => field.value));
  let sent = null; // typing that Python has yet to answer, or has refused
  let refusal = null;

  function mark(note) {
    refusal?.remove();
    refusal = note;
    for (const field of fields) field.setAttribute("aria-invalid", Boolean(note));
  }

  function cancel() {
    sent = null;
    mark(null);
    for (const field of fields) field.value = field.defaultValue;
  }

  async function commit() {
    if (!sent && !fields.some(isTyped)) return;
    const own = (sent = typing());
    const note = await attempt(request(), cancel, () => typing() === sent && commit());
    if (sent !== own) return note?.remove();
    mark(note);
    if (note) return;
    sent = null;
    if (typing() === own) cancel(); // All that is left is to spell it as Python does.
  }

  function press(event) {
    if (event.isComposing) return;
    if (event.key === "Enter") commit();
    if (event.key === "Escape" && (sent || fields.some(isTyped))) {
      cancel();
      event.stopPropagation();
    }
  }

  function leave({ relatedTarget }) {
    if (!fields.includes(relatedTarget) && typing() !== sent) commit();
  }

  for (const field of fields) {
    field.addEventListener("keydown", press);
    field.addEventListener("blur", leave);
  }
  return cancel;
}
