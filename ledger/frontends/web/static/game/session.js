// One viewer's copy of a game: what the server last said, kept fresh by polling.

import { createContext, useContext } from "../components/view.js";
import { useData } from "../lib/hooks.js";
import { HttpError } from "../lib/http.js";
import { load, store } from "../lib/storage.js";
import { DraftSync } from "./draft-sync.js";
import { Navigation } from "./navigation.js";
import { Recorder } from "./table/recorder.js";

/** @import { Board, Menu, PreviewOnMap, ReceiptAndDraft, SeatData } from "#server" */
/** @import { GameApi } from "./game-api.js" */
/** @typedef {PreviewOnMap & { text: string }} TextPreview With the text that it was made from. */

const POLL_MS = 4000;
const TABLE_POLL_MS = 1500;
const EAGER_POLL_MS = 500;
const EAGER_FOR_MS = 6000;
const TYPING_PAUSE_MS = 250;

export class Session {
  /** Called after every change, to draw the page again. */
  onChange = () => {};
  /** @type {TextPreview | null} */
  preview = null;
  /** Why the last preview failed, if it did. */
  previewFailure = "";
  /** @type {"online" | "offline" | "signed out"} */
  connection = "online";

  #pulse = "";
  #pollTimer = 0;
  #previewTimer = 0;
  #eagerUntil = 0;
  #clockSkew = 0;
  /** @type {Map<string, Promise<Menu>>} By area, for the present draft and position. */
  #choices = new Map();
  #choicesInputs = "";

  /**
   * @param {GameApi} api
   * @param {Board} board
   * @param {SeatData} seat
   */
  constructor(api, board, seat) {
    this.api = api;
    this.atlas = board.atlas;
    this.mapSvg = board.svg;
    this.seat = seat;
    this.#clockSkew = Date.parse(seat.now) - Date.now();
    this.draft = seat.draft && new DraftSync(api, seat.draft, () => this.#draftChanged());
    this.nav = new Navigation(this.#firstTab(), () => this.onChange());
    this.recorder = seat.table && api.role === "master" ? new Recorder(this) : null;
  }

  /** Whether the viewer writes the packets of a power that is still in the game. */
  get isPlaying() {
    const { me, status, table } = this.seat;
    return Boolean(this.draft && me?.playing && !status.ending && !table);
  }

  /** Whether the viewer can send orders just now. */
  get takesOrders() {
    const { asked, beacon, rerun } = this.seat.status;
    return this.isPlaying && !asked && !beacon && !rerun;
  }

  get canDispute() {
    return Boolean(this.draft);
  }

  /** The server's time, in milliseconds. */
  get now() {
    return Date.now() + this.#clockSkew;
  }

  /** @returns {ReceiptAndDraft | null} The last one that this browser was given. */
  get receipt() {
    return load(this.api.storageKey("receipt"), null);
  }

  /** @returns {number} The last event that concerns everyone, of those that this browser has shown. */
  get lastNoticeRead() {
    return load(this.api.storageKey("notices"), 0);
  }

  get hasUnreadNotices() {
    return this.seat.news.notices.some(({ seq }) => seq > this.lastNoticeRead);
  }

  noteNoticesRead() {
    store(this.api.storageKey("notices"), this.seat.news.notices.at(-1)?.seq ?? 0);
  }

  /** @param {string} owner */
  nameOf(owner) {
    return this.atlas.sides[owner]?.name ?? owner;
  }

  /** What `choices` depends on. */
  get choicesInputs() {
    return `${this.seat.event} ${this.connection} ${this.#plannedText}`;
  }

  /** The draft as last previewed, which lags behind typing. */
  get #plannedText() {
    return this.preview?.text ?? this.draft?.text;
  }

  /**
   * What the rules allow after the orders already in the draft.
   * @param {string} area Only what starts or ends there, unless it is empty.
   */
  async choices(area) {
    if (!this.takesOrders) return { choices: [], areas: [] };
    if (this.#choicesInputs !== this.choicesInputs) this.#choices.clear();
    this.#choicesInputs = this.choicesInputs;
    const answer =
      this.#choices.get(area) ?? this.api.post("choices", { text: this.#plannedText, area });
    this.#choices.set(area, answer);
    answer.catch(() => this.#choices.delete(area));
    return /** @type {Promise<Menu>} */ (answer);
  }

  start() {
    this.#updatePreview();
    this.poll();
    addEventListener("online", () => this.poll());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.draft?.save();
      else this.poll();
    });
  }

  /** Ask whether anything has changed, load it if so, and plan the next time. */
  async poll() {
    clearTimeout(this.#pollTimer);
    try {
      const pulse = JSON.stringify(await this.api.get("pulse"));
      if (pulse !== this.#pulse) await this.#reload(JSON.parse(pulse).event);
      this.#pulse = pulse;
      this.connection = "online";
      await this.draft?.save();
      if (this.previewFailure) await this.#updatePreview();
    } catch (error) {
      const isSignedOut = error instanceof HttpError && [401, 404].includes(error.status);
      this.connection = isSignedOut ? "signed out" : "offline";
    }
    this.recorder?.send();
    this.onChange();
    if (document.hidden || this.connection === "signed out") return;
    clearTimeout(this.#pollTimer);
    const usual = this.seat.table && !this.seat.status.ending ? TABLE_POLL_MS : POLL_MS;
    const delay = Date.now() < this.#eagerUntil ? EAGER_POLL_MS : usual;
    this.#pollTimer = setTimeout(() => this.poll(), delay);
  }

  /** Poll often for a while, after a command that may set the round going. */
  expectChange() {
    this.#eagerUntil = Date.now() + EAGER_FOR_MS;
    return this.poll();
  }

  /**
   * Replace the draft's text, and offer to undo that.
   * @param {string} text
   * @param {string} message
   */
  changeDraft(text, message) {
    const draft = this.draft;
    if (!draft) return;
    const [before, turn] = [draft.text, draft.parent.turn];
    draft.edit(text);
    this.#updatePreview();
    this.nav.toast(message, () => {
      if (draft.text === text && draft.parent.turn === turn) draft.edit(before);
      else this.nav.toast("The orders have changed since, so nothing was undone.");
    });
  }

  /** File the draft, and show the receipt. */
  async file() {
    const receipt = await this.draft?.file();
    if (!receipt) return;
    if (!receipt.accepted) {
      const reasons = receipt.errors.map(
        ({ line, message }) => (line ? `Line ${line}: ` : "") + message,
      );
      throw new Error(`Nothing was sent. ${reasons.join(" ")}`);
    }
    store(this.api.storageKey("receipt"), receipt);
    // Against bots alone the turn is played at once, and its news links to the receipt.
    const isPending = receipt.turn === this.seat.status.turn && !this.seat.solo;
    if (isPending) this.nav.open({ kind: "receipt", receipt });
    this.expectChange();
  }

  #firstTab() {
    const { status } = this.seat;
    if (status.ending)
      return this.api.role === "master" && this.seat.open_disputes ? "referee" : "result";
    if (this.seat.table) return "table";
    if (this.api.role === "master") return "referee";
    const hasNews = status.turn > 1 && load(this.api.storageKey("round"), 0) !== status.round;
    store(this.api.storageKey("round"), status.round);
    if (status.question || this.draft?.conflict) return "orders";
    const mustRead = this.hasUnreadNotices || this.seat.proposals.some((each) => each.can_vote);
    return (hasNews && this.isPlaying) || (mustRead && this.draft) ? "news" : "map";
  }

  /** @param {number} event The last event that the server has. */
  async #reload(event) {
    const before = this.seat;
    if (event !== before.event) {
      /** @type {SeatData} */
      const seat = await this.api.get("seat");
      if (seat.event >= this.seat.event) this.seat = seat;
    }
    const [was, is] = [before.status, this.seat.status];
    const isNewRound = was.round !== is.round || Boolean(was.ending) !== Boolean(is.ending);
    // At a table, every line is a round.
    if (isNewRound && (is.ending || !this.seat.table)) this.#announceRound();
    const wasOpen = before.disputes.filter(({ answer }) => !answer).map(({ seq }) => seq);
    const answered = this.seat.disputes.find(({ seq, answer }) => answer && wasOpen.includes(seq));
    if (answered) this.nav.toast(`Your dispute of e${answered.event} is answered.`);
    if ((await this.draft?.pull()) && !isNewRound) {
      this.nav.toast("Your orders were changed in another tab, or by mail.");
    }
    if (this.seat !== before) await this.#updatePreview();
  }

  #announceRound() {
    const { ending, question, asked, round, turn, turn_limit, stage } = this.seat.status;
    store(this.api.storageKey("round"), round);
    this.#eagerUntil = 0;
    const isAsked = question && this.isPlaying;
    if (ending) this.nav.showTab("result");
    else if (isAsked) this.nav.showTab("orders");
    else if (this.isPlaying && this.nav.tab !== "press") this.nav.showTab("news");
    if (ending) this.nav.toast("The game is over.");
    else if (isAsked) this.nav.toast("The game waits for your answer.");
    else if (asked) this.nav.toast("A question has stopped the turn.");
    else if (stage > 1) this.nav.toast(`The next stage is ${this.atlas.stages[stage]}.`);
    else this.nav.toast(`Turn ${turn}${turn === turn_limit ? ", the last," : ""} begins.`);
  }

  #draftChanged() {
    if (this.draft?.text !== this.preview?.text) {
      clearTimeout(this.#previewTimer);
      this.#previewTimer = setTimeout(() => this.#updatePreview(), TYPING_PAUSE_MS);
    }
    this.onChange();
  }

  async #updatePreview() {
    clearTimeout(this.#previewTimer);
    if (!this.draft || !this.takesOrders) return;
    const [text, seat] = [this.draft.text, this.seat];
    try {
      const preview = await this.api.post("preview", { text });
      if (text !== this.draft.text || seat !== this.seat) return;
      this.preview = { ...preview, text };
      this.previewFailure = "";
    } catch (error) {
      this.previewFailure = error instanceof HttpError ? error.message : "The preview failed.";
    }
    this.onChange();
  }
}

export const SessionContext = createContext(/** @type {Session | null} */ (null));

export const useSession = () => /** @type {Session} */ (useContext(SessionContext));

/**
 * What the rules allow after the orders already in the draft.
 * @returns {{ data?: Menu, error?: string }}
 */
export function useChoices(area = "", isNeeded = true) {
  const session = useSession();
  const ask = async () => (isNeeded ? session.choices(area) : undefined);
  return useData(ask, [area, isNeeded, session.choicesInputs]);
}
