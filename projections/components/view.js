// The view library: Preact, with htm's tagged templates in place of JSX. Interpolated strings
// always become text, never markup.

import htm from "./vendor/htm.js";
import { h } from "./vendor/preact.js";

export {
  useContext,
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "./vendor/hooks.js";
export { createContext, render } from "./vendor/preact.js";

/** @typedef {import("./vendor/preact.js").ComponentChildren} Children */

export const html = htm.bind(h);

/**
 * A `class` attribute from those of the names that are not false or empty.
 * @param {unknown[]} names
 */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** A field's event handler, which passes on its value. @param {(value: string) => void} take */
export const withValue = (take) => (/** @type {{ currentTarget: { value: string } }} */ event) =>
  take(event.currentTarget.value);
