// Line icons on a grid of 24. Each is decoration: the words beside it carry the meaning.

import { html } from "./view.js";

/** @type {Record<string, string>} */
const PATHS = {
  add: "M12 5v14M5 12h14",
  subtract: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  up: "M6 14l6-6 6 6",
  check: "M5 13l4.5 4.5L19 7",
  warning: "M12 4l9 16H3zM12 10v4.5M12 17.3v.2",
  clock: "M12 3a9 9 0 1 0 .01 0zM12 7v5l3.5 2",
  menu: "M4 7h16M4 12h16M4 17h16",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  key: "M12 3a9 9 0 1 0 .01 0zM12 11v6M12 7.5v.2",
  search: "M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5L20 20",
  text: "M4 5h16v14H4zM8 10l2.5 2L8 14M13 14h3",
  idea: "M9 18h6M10 21h4M12 3a6 6 0 0 0-3.5 10.9L9 15h6l.5-1.1A6 6 0 0 0 12 3z",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  orders: "M8 4H5v17h14V4h-3M8 3h8v3H8zM8.5 11h7M8.5 15.5h7",
  news: "M4 5h13v13a2 2 0 0 0 2 2H6a2 2 0 0 1-2-2zM17 9h4v9a2 2 0 0 1-2 2M7.5 9h6M7.5 13h6",
  holdings: "M3 9l9-5 9 5zM6 12v5M12 12v5M18 12v5M3 20h18",
  market: "M4 4v16h16M7.5 15l4-5 3 2.5L20 6",
  press: "M4 5h16v11H10l-4 4v-4H4z",
  deals: "M6 3h9l4 4v14H6zM9.5 10h6M9.5 13h6M9.5 17.5c1.5-2 2 1 3.2 0s1.8 0 2.8 0",
  powers: "M6 21V4M6 4h13l-3 4.5 3 4.5H6",
  referee: "M12 4v16M7 20h10M5 7h14M5 7l-3 7h6zM19 7l-3 7h6z",
  result: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H3.5c0 3 1.5 5 4 5M17 6h3.5c0 3-1.5 5-4 5M12 14v6M8 20h8",
  cash: "M3 7h18v11H3zM12 10a2.5 2.5 0 1 0 .01 0z",
  grain:
    "M12 22V7M12 8c-2-1.5-2-4.5 0-6 2 1.5 2 4.5 0 6M12 13C8 13 6.5 11 6.5 8 10 8 12 10 12 13c0-3 2-5 5.5-5 0 3-1.5 5-5.5 5M12 19c-4 0-5.5-2-5.5-5 3.5 0 5.5 2 5.5 5 0-3 2-5 5.5-5 0 3-1.5 5-5.5 5",
  oil: "M12 3c3 4.5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 9 7.5 12 3z",
  minerals: "M7 4h10l4 6-9 11-9-11zM3 10h18M9 10l3 11 3-11",
  produce: "M3 20V10l6 3v-3l6 3V4h5v16z",
  tag: "M3 4h8l10 10-7 7L3 11zM7.5 8.3v.2",
  target: "M12 5a7 7 0 1 0 .01 0zM12 2v6M12 16v6M2 12h6M16 12h6",
  arrow: "M3 17c3-8 9-9 17-8M16 4.5L20.5 9 16 13.5",
  hammer: "M13 3l8 8-3 3-8-8zM13.5 9.5L4 19l1.5 1.5L15 11",
  cart: "M3 4h3l2.5 11h10L21 7H7M10 19.3v.2M17 19.3v.2",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  officer: "M6 9l6-5 6 5M6 14.5l6-5 6 5M6 20l6-5 6 5",
  mission: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0z",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  undo: "M8 5L3.5 9.5 8 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
  table: "M4 4h16v16H4zM8.5 8.4v.2M12 11.9v.2M15.5 15.4v.2",
  shield: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z",
  other: "M12 3l2.7 6 6.3.6-4.8 4.2 1.5 6.4L12 17l-5.7 3.2 1.5-6.4L3 9.6 9.3 9z",
};

/** The icon of each stage of a turn, by its number. Stage 0 stands for orders that need no stage. */
export const STAGE_ICONS = ["other", "cash", "produce", "tag", "target", "arrow", "hammer", "cart"];

/** @type {Record<string, string>} The icon of each group of orders that need no stage. */
export const GROUP_ICONS = {
  "Set-up": "powers",
  Officers: "officer",
  Missions: "mission",
  Trades: "swap",
  Finance: "cash",
  "Standing orders": "shield",
  Turn: "clock",
  Corrections: "edit",
};

/** @param {string} name */
export const hasIcon = (name) => Object.hasOwn(PATHS, name);

/** @param {{ name: string }} props */
export function Icon({ name }) {
  if (!hasIcon(name)) return null;
  return html`<svg class="icon icon-${name}" viewBox="0 0 24 24" aria-hidden="true">
    <path d=${PATHS[name]} />
  </svg>`;
}

/** @param {{ icon: string, label: string, onClick: () => void }} props */
export function IconButton({ icon, label, ...rest }) {
  return html`<button type="button" class="icon-button" aria-label=${label} title=${label} ...${rest}>
    <${Icon} name=${icon} />
  </button>`;
}
