// Text fields that show Python's values. A field's `defaultValue` is the last one that it was given
// or has sent, so any other value is someone's typing.

import { html } from "../shared.js";

export const textBox = (attributes) =>
  html("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });
export const numberBox = (attributes) => textBox({ inputmode: "numeric", ...attributes });
export const isTyped = (field) => field.value !== field.defaultValue;

/** Show Python's value in a field, unless that would wipe out typing. */
export function setField(field, value) {
  if (isTyped(field)) return;
  field.value = value;
  field.defaultValue = field.value;
}

/** Make some fields one edit: Enter or leaving them all calls `send()`, and Escape cancels. */
export function onCommit(fields, send) {
  function commit() {
    if (!fields.some(isTyped)) return;
    for (const field of fields) field.defaultValue = field.value;
    send();
  }

  function press(event) {
    if (event.isComposing) return;
    if (event.key === "Enter") commit();
    if (event.key === "Escape" && fields.some(isTyped)) {
      for (const field of fields) field.value = field.defaultValue;
      event.stopPropagation();
    }
  }

  for (const field of fields) {
    field.addEventListener("keydown", press);
    field.addEventListener("blur", (event) => fields.includes(event.relatedTarget) || commit());
  }
}
