// Keeps the text of the orders in step with the server's draft.
//
// Each save names the revision that it builds on, and the server refuses it if another tab or a
// mail came first. The player then chooses. Text that the server has not yet taken is kept in
// localStorage, under a key of this tab's own, so that it outlives a reload or a lost connection.

import { HttpError, messageOf, randomId } from "../lib/http.js";
import { keysStartingWith, load, store } from "../lib/storage.js";

/** @import { Draft, ReceiptAndDraft } from "#server" */
/** @import { GameApi } from "./game-api.js" */
/** @typedef {{ text: string, parent: Draft, sent: string | null }} Unsaved */

const SAVE_DELAY_MS = 400;

export class DraftSync {
  /** What the player sees and edits. */
  text;
  /** @type {Draft} The server's draft that `text` builds on. */
  parent;
  /** @type {Draft | null} A newer draft or packet, which waits for the player's choice. */
  conflict = null;
  /** Why the last save failed, if it did. */
  failure = "";
  /** Whether this browser holds a copy of the unsaved text. */
  isBackedUp = false;

  #api;
  #onChange;
  #key;
  #timer = 0;
  /** @type {string | null} The text of a save whose answer never came. It may have been taken. */
  #sent = null;
  /** @type {Promise<unknown>} Saves and filings go one at a time. */
  #queue = Promise.resolve();

  /**
   * @param {GameApi} api
   * @param {Draft} draft
   * @param {() => void} onChange
   */
  constructor(api, draft, onChange) {
    this.#api = api;
    this.#onChange = onChange;
    this.#key = api.storageKey(`unsaved/${randomId()}`);
    this.parent = draft;
    this.text = draft.text;
    if (!this.#restoreUnsaved()) this.#adopt(draft);
  }

  get isSaved() {
    return this.text === this.parent.text;
  }

  /** Whether the packet in force is exactly this text. */
  get isFiled() {
    const { filed, filed_text, changed } = this.parent;
    return filed > 0 && (this.isSaved ? !changed : this.text.trim() === filed_text.trim());
  }

  /** @param {string} text */
  edit(text) {
    this.text = text;
    this.#backUp();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_DELAY_MS);
    this.#onChange();
  }

  /** Send any unsaved text now. It never throws: see `failure` and `conflict`. */
  save() {
    return this.#enqueue(() => (this.isSaved || this.conflict ? undefined : this.#put()));
  }

  /**
   * Take the server's current draft, unless there is unsaved text, which is sent instead.
   * @returns {Promise<boolean>} Whether this turn's text was changed from elsewhere.
   */
  pull() {
    return this.#enqueue(async () => {
      /** @type {Draft} */
      const draft = await this.#api.get("draft");
      const before = { text: this.text, turn: this.parent.turn };
      if (this.isSaved) this.#adopt(draft);
      else if (this.conflict) this.conflict = draft;
      else await this.#put();
      return draft.turn === before.turn && this.text !== before.text && this.text === draft.text;
    });
  }

  /** The text that competes with the player's own in a conflict. */
  get theirText() {
    return (this.conflict?.stale ? this.conflict.filed_text : this.conflict?.text) ?? "";
  }

  /** End a conflict, with the text that the player chose. @param {string} text */
  resolve(text) {
    return this.#enqueue(() => {
      if (!this.conflict) return;
      this.parent = { ...this.conflict, base: this.conflict.filed };
      this.conflict = null;
      this.text = text;
      this.#backUp();
      return this.#put();
    });
  }

  /**
   * File the text as this turn's packet.
   * @returns {Promise<ReceiptAndDraft | null>} Null if a conflict must be settled first.
   */
  file() {
    return this.#enqueue(async () => {
      const text = this.text;
      if (!this.isSaved && !this.conflict) await this.#put();
      if (this.conflict) return null;
      const { base, turn, revision } = this.parent;
      try {
        /** @type {ReceiptAndDraft} */
        const receipt = await this.#api.command("orders", {
          text: text.trim() ? text : this.parent.empty_packet,
          base,
          turn,
          revision,
        });
        if (receipt.accepted && this.text === text) this.#adopt(receipt.draft);
        else if (receipt.accepted) this.parent = receipt.draft;
        return receipt;
      } catch (error) {
        this.conflict = conflictIn(error);
        if (this.conflict) return null;
        throw error;
      }
    });
  }

  /** @returns {Promise<void>} */
  async #put() {
    const [text, earlier] = [this.text, this.#sent];
    const { revision, base, turn } = this.parent;
    this.#sent = text;
    this.#backUp();
    try {
      this.parent = await this.#api.put("draft", { text, revision, base, turn });
      this.#sent = null;
      this.failure = "";
    } catch (error) {
      const theirs = conflictIn(error);
      this.failure = theirs ? "" : messageOf(error);
      if (!theirs) return;
      this.#sent = null;
      const isOwnText = [text, earlier].includes(theirs.text);
      if (isOwnText && theirs.turn === turn && !theirs.stale) {
        this.parent = theirs;
        if (!this.isSaved) return this.#put();
      } else {
        this.conflict = theirs;
      }
    }
    this.#backUp();
  }

  /** @param {Draft} draft */
  #adopt(draft) {
    this.parent = draft;
    this.text = draft.text;
    this.conflict = draft.stale ? draft : null;
    this.failure = "";
    this.#backUp();
  }

  #backUp() {
    const unsaved = { text: this.text, parent: this.parent, sent: this.#sent };
    this.isBackedUp = store(this.#key, this.isSaved ? null : unsaved);
  }

  /** Take over text that an earlier page left unsaved. Any more waits for the next page. */
  #restoreUnsaved() {
    const [key] = keysStartingWith(this.#api.storageKey("unsaved/"));
    const unsaved = key ? load(key, /** @type {Unsaved | null} */ (null)) : null;
    if (!unsaved) return false;
    this.parent = unsaved.parent;
    this.#sent = unsaved.sent;
    this.text = unsaved.text;
    this.#backUp();
    store(key, null);
    this.save();
    return true;
  }

  /**
   * @template T
   * @param {() => T | Promise<T>} task
   */
  #enqueue(task) {
    const result = this.#queue.then(task).finally(this.#onChange);
    this.#queue = result.catch(() => {});
    return result;
  }
}

/**
 * @param {unknown} error
 * @returns {Draft | null}
 */
function conflictIn(error) {
  return error instanceof HttpError && error.status === 409 ? (error.body?.draft ?? null) : null;
}
