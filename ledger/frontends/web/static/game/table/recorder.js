// The lines that this device has entered at a table, each kept until the server has recorded it.
// A line has one request id for life, so it is recorded once, however often or from whichever tab it is sent.

import { HttpError, messageOf, randomId, request } from "../../lib/http.js";
import { keysStartingWith, load, store } from "../../lib/storage.js";

/** @import { LineResult, Seen } from "#server" */
/** @import { Session } from "../session.js" */

/**
 * @typedef {object} Pending
 * @property {string} id
 * @property {number} place Lines are sent in this sequence.
 * @property {string} text
 * @property {Seen} seen
 * @property {{ clause: string, asks: boolean }[]} answers
 * @property {number[]} faces The dice tapped so far for its question.
 * @property {boolean} mayEndGame
 * @property {Partial<LineResult> | null} reply Why it is not recorded yet, as the server last said.
 * @property {boolean} isDue It has changed since that reply.
 */

export class Recorder {
  /** @type {Pending[]} */
  lines = [];
  isSending = false;
  /** Why the first line could not be sent, if it could not. */
  failure = "";

  #session;
  #folder;
  #power = "";

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#folder = session.api.storageKey("lines/");
    this.#power = load(session.api.storageKey("power"), "");
    this.#load();
    addEventListener("storage", ({ key }) => {
      if (!key?.includes(this.#folder)) return;
      this.#load();
      session.onChange();
    });
  }

  /** The power for which orders are being entered. */
  get power() {
    const playing = this.#session.seat.powers.filter((each) => each.playing);
    return (playing.find(({ power }) => power === this.#power) ?? playing[0])?.power ?? "";
  }

  /** The line that waits for a person, or whose answer is just being sent. */
  get held() {
    const [first] = this.lines;
    return first?.reply && !(first.isDue && this.failure) ? first : null;
  }

  /** @param {string} power */
  pick(power) {
    this.#power = power;
    store(this.#session.api.storageKey("power"), power);
    this.#session.onChange();
  }

  /**
   * @param {string} text
   * @param {Partial<Seen>} [seen] What the line relies on, if that is more than the last line.
   */
  enter(text, seen) {
    const line = this.#session.seat.table?.lines.at(-1)?.line ?? 0;
    /** @type {Pending} */
    const pending = {
      id: randomId(),
      place: Math.max(Date.now(), (this.lines.at(-1)?.place ?? 0) + 1),
      text,
      seen: { line, turn: null, ...seen },
      answers: [],
      faces: [],
      mayEndGame: false,
      reply: null,
      isDue: true,
    };
    this.lines.push(pending);
    this.resend(pending, {});
  }

  /** @type {(line: Pending, clause: string, asks?: boolean) => void} */
  answer(line, clause, asks = true) {
    if (!line.isDue) this.resend(line, { answers: [...line.answers, { clause, asks }] });
  }

  /** @type {(line: Pending, changes: Partial<Pending>) => void} */
  resend(line, changes) {
    this.change(line, { ...changes, isDue: true });
    this.send();
  }

  /** @type {(line: Pending, changes: Partial<Pending>) => void} */
  change(line, changes) {
    const kept = this.lines.find(({ id }) => id === line.id);
    if (kept) store(this.#folder + line.id, Object.assign(kept, changes));
    this.#session.onChange();
  }

  /** @param {Pending} line */
  drop(line) {
    this.lines = this.lines.filter(({ id }) => id !== line.id);
    store(this.#folder + line.id, null);
    this.failure = "";
    this.#session.onChange();
    this.send();
  }

  /** Send the lines in sequence, until one needs a person or the server cannot be reached. */
  async send() {
    if (this.isSending) return;
    this.isSending = true;
    while (this.lines[0]?.isDue && (await this.#sendFirst()));
    this.isSending = false;
    this.#session.onChange();
  }

  async #sendFirst() {
    const [line] = this.lines;
    const reply = await this.#post(line);
    if (!reply) return false;
    this.failure = "";
    if (reply.question || reply.error || reply.ends_game) {
      this.change(line, { reply, faces: [], isDue: false });
      if (this.held) this.#session.nav.close();
      return true;
    }
    await this.#session.poll();
    this.drop(line);
    this.#announce(reply);
    // What dice or cards have settled is read out, so it gets the whole panel.
    const { nav } = this.#session;
    if (line.answers.length && reply.outcome?.length && !nav.sheet && nav.tab !== "result") {
      nav.open({ kind: "outcome", outcome: reply.outcome });
    }
    return true;
  }

  /** @type {(line: Pending) => Promise<Partial<LineResult> | null>} Null if it should be sent again. */
  async #post({ id, text, seen, answers, mayEndGame }) {
    const asks = answers.at(-1)?.asks ?? true;
    const clauses = answers.map(({ clause }) => clause);
    const body = { text, seen, answers: clauses, asks, may_end_game: mayEndGame };
    const url = this.#session.api.url("table/lines");
    try {
      return await request("POST", url, body, { "Idempotency-Key": id });
    } catch (error) {
      const isRefused = error instanceof HttpError && !error.isTemporary && error.status !== 401;
      if (isRefused) return { error: error.message };
      this.failure = messageOf(error);
      return null;
    }
  }

  /** @param {Partial<LineResult>} reply */
  #announce({ recorded, undone, warnings = [] }) {
    const { nav, seat } = this.#session;
    if (undone) nav.toast("The line is taken back.");
    else if (!recorded) nav.toast("The game is there already.");
    else if (warnings.length) nav.toast(warnings.join(" "));
    // Only after this device's own line, so that the power never changes under someone's hand.
    if (seat.table?.go && !nav.sheet) this.pick(seat.table.go);
    document.getElementById("panel")?.scrollTo(0, 0);
  }

  #load() {
    /** @type {(Pending | null)[]} */
    const kept = keysStartingWith(this.#folder).map((key) => load(key, null));
    this.lines = kept.flatMap((line) => line ?? []).sort((one, other) => one.place - other.place);
  }
}
