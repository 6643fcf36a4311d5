// Where the viewer is on the game page: the tab, the sheet over it, the dialog, and the map's marks.

import { load, store } from "../lib/storage.js";

/** @import { ReceiptAndDraft, ToldLine, Values } from "#server" */
/** @import { Replaced } from "./orders/form.js" */

/**
 * A sheet takes the place of the tab's panel. `back` is the sheet to return to.
 * @typedef {({ kind: "area", area: string }
 *   | { kind: "choices", title: string, forms: string[] }
 *   | { kind: "form", form: string, values: Values, replaced?: Replaced }
 *   | { kind: "table-menu", power: string } | { kind: "undo", told: ToldLine }
 *   | { kind: "outcome", outcome: string[] }
 *   | { kind: "table-form", power: string, form: string, values: Values }
 *   | { kind: "receipt", receipt: ReceiptAndDraft }) & { back?: Sheet | null }} Sheet
 *
 * @typedef {{ kind: "why", subject: string } | { kind: "dispute" | "whatif", event: number }
 *   | { kind: "odds", line: string, text?: string }
 *   | { kind: "away" | "notices" | "menu" | "powers" | "key" | "find" | "rules" | "sandbox" }} Modal
 *
 * What the open sheet or the chosen event shows on the map.
 * @typedef {object} Marks
 * @property {string[]} [selected] Areas to outline.
 * @property {string[]} [lit] Areas that may be picked. The rest are dimmed.
 * @property {Record<string, string>} [notes] A few characters to write over areas.
 * @property {string[]} [arrows] Drawn as well as the draft's.
 * @property {(area: string) => void} [onPick] Takes the place of opening a tapped area.
 */

const TOAST_MS = 6000;

export class Navigation {
  /** @type {Sheet | null} */
  sheet = null;
  /** Counts the sheets opened, so that each starts afresh. */
  sheetNumber = 0;
  /** @type {Modal | null} */
  modal = null;
  /** @type {Marks} */
  marks = {};
  /** @type {{ message: string, undo?: () => void } | null} */
  notice = null;
  showsText = load("shows-text", false);
  /** @type {{ line: number } | null} The line for the text editor to select. */
  wantedLine = null;

  #onChange;
  #toastTimer = 0;
  /** @type {Element | null} */
  #opener = null;

  /**
   * @param {string} tab
   * @param {() => void} onChange
   */
  constructor(tab, onChange) {
    this.tab = tab;
    this.#onChange = onChange;
    addEventListener("popstate", () => this.close());
  }

  /** @param {string} tab */
  showTab(tab) {
    this.tab = tab;
    this.notice = null;
    this.#show(null);
  }

  /** @param {Sheet} sheet */
  open(sheet) {
    if (!this.sheet) this.#opener = document.activeElement;
    // With an entry of its own, a phone's Back gesture closes the sheet and not the game.
    if (!history.state?.sheet) history.pushState({ sheet: true }, "");
    this.#show(sheet);
  }

  /** Open a sheet from which Back returns to the present one. @param {Sheet} sheet */
  push(sheet) {
    this.open({ ...sheet, back: this.sheet });
  }

  back() {
    if (this.sheet?.back) this.#show(this.sheet.back);
    else this.close();
  }

  close() {
    if (!this.sheet) return;
    this.#show(null);
    const opener = this.#opener;
    requestAnimationFrame(() => {
      if (this.sheet || document.activeElement?.matches("input, textarea")) return;
      const isThere =
        opener instanceof HTMLElement && opener.isConnected && opener !== document.body;
      (isThere ? opener : document.getElementById("panel"))?.focus({ preventScroll: true });
    });
  }

  /** @param {Modal | null} modal */
  showModal(modal) {
    this.modal = modal;
    this.#onChange();
  }

  /** @param {string} subject */
  explain(subject) {
    this.showModal({ kind: "why", subject });
  }

  /** @param {Marks} marks */
  mark(marks) {
    this.marks = marks;
    this.#onChange();
  }

  /** What a tap on the map does. @param {string | undefined} area */
  pick(area) {
    if (this.marks.onPick) {
      if (area) this.marks.onPick(area);
    } else if (area) {
      this.open({ kind: "area", area });
    } else if (this.sheet?.kind === "area") {
      this.close();
    }
  }

  /** @param {number} line */
  showLine(line) {
    this.wantedLine = { line };
    this.showsText = true;
    this.#onChange();
  }

  toggleText() {
    this.showsText = !this.showsText;
    store("shows-text", this.showsText);
    this.#onChange();
  }

  /**
   * Say something briefly. An empty message ends the last one.
   * @param {string} message
   * @param {() => void} [undo]
   */
  toast(message, undo) {
    this.notice = message ? { message, undo } : null;
    clearTimeout(this.#toastTimer);
    if (message) this.#toastTimer = setTimeout(() => this.toast(""), TOAST_MS);
    this.#onChange();
  }

  /** @param {Sheet | null} sheet */
  #show(sheet) {
    this.sheet = sheet;
    this.sheetNumber += 1;
    this.marks = {};
    if (sheet) this.notice = null;
    this.#onChange();
  }
}
