// The Press tab: a thread of messages with everybody, with each rival, and with each group.

import { Icon, IconButton } from "../../components/icons.js";
import { Badge, ownerColours } from "../../components/parts.js";
import {
  classes,
  html,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  withValue,
} from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { load, store } from "../../lib/storage.js";
import { ErrorMessage, Loading } from "../../widgets/basics.js";
import { useSession } from "../session.js";

/** @import { Thread } from "#server" */
/** @import { Session } from "../session.js" */

/** The last message read in a thread, or with "" in the list of threads. */
const lastRead = (/** @type {Session} */ { api }, thread = "") =>
  load(api.storageKey(`read/${thread}`), 0);

/** @param {Session} session */
export const hasUnreadPress = (session) => session.seat.press > lastRead(session);

export function PressPanel() {
  const session = useSession();
  const { api, seat } = session;
  const [opened, setOpened] = useState(/** @type {Thread | null} */ (null));
  /** @type {{ data?: { threads: Thread[] }, error?: string }} */
  const { data, error } = useData(() => api.get("press"), [seat.press, session.connection]);
  useEffect(() => {
    store(api.storageKey("read/"), seat.press);
    // If this is lost, My games only shows them as unread a while longer.
    if (seat.me && seat.press) api.post("press/read", {}).catch(() => {});
  }, [seat.press]);
  if (!data) return html`<${Loading} error=${error} />`;
  // The server knows a new group only from its first message on.
  const thread = data.threads.find((each) => each.with === opened?.with) ?? opened;
  if (thread)
    return html`<${ThreadView} key=${thread.with} thread=${thread} onBack=${() => setOpened(null)} />`;
  return html`<div class="stack">
    <h2>Press</h2>
    <ul class="choices">
      ${data.threads.map((each) => {
        const last = each.messages.at(-1);
        const isUnread =
          last && last.from !== seat.me?.power && last.seq > lastRead(session, each.with);
        return html`<li key=${each.with}>
          <button type="button" class="choice" onClick=${() => setOpened(each)}>
            <span class="grow">
              <strong class="thread-members">${each.powers.length ? each.powers.map((power) => html`<${Badge} power=${power} /> `) : each.name}</strong>
              <small class="one-line">${last ? `${session.nameOf(last.from)}: ${last.text}` : "No messages yet"}</small>
            </span>
            ${isUnread && html`<span class="dot" role="img" aria-label="(unread)" />`}
            <${Icon} name="next" />
          </button>
        </li>`;
      })}
    </ul>
    ${session.isPlaying && html`<${NewGroup} onOpen=${setOpened} />`}
  </div>`;
}

/** @param {{ onOpen: (thread: Thread) => void }} props */
function NewGroup({ onOpen }) {
  const session = useSession();
  const { powers, me } = session.seat;
  const [picked, setPicked] = useState(/** @type {string[]} */ ([]));
  const rivals = powers.map(({ power }) => power).filter((power) => power !== me?.power);
  if (rivals.length < 2) return null;
  /** @param {string} power */
  const toggle = (power) =>
    setPicked(rivals.filter((each) => picked.includes(each) !== (each === power)).sort());
  const name = new Intl.ListFormat("en-GB").format(picked.map((power) => session.nameOf(power)));
  const open = () =>
    onOpen({ with: picked.join(", "), name, powers: picked, messages: [], has_earlier: false });
  return html`<details class="more">
    <summary>New group</summary>
    <div class="stack">
      <p class="quiet">Pick two or more powers. Each will see who is in the group, and every answer.</p>
      <div class="chips">
        ${rivals.map(
          (power) =>
            html`<button key=${power} type="button" class="chip" aria-pressed=${picked.includes(power)} onClick=${() => toggle(power)}>${session.nameOf(power)}</button>`,
        )}
      </div>
      <button type="button" class="button primary" disabled=${picked.length < 2} onClick=${open}>Write to them</button>
    </div>
  </details>`;
}

/** @param {{ thread: Thread, onBack: () => void }} props */
function ThreadView({ thread, onBack }) {
  const session = useSession();
  const { api, seat } = session;
  const unsentKey = api.storageKey(`unsent/${thread.with}`);
  const [text, setText] = useState(load(unsentKey, ""));
  const sending = useCommand();
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  // Pages overlap and the newest moves on, so every message that has been seen is kept.
  const seen = useRef(/** @type {Map<number, Thread["messages"][0]>} */ (new Map())).current;
  for (const message of thread.messages) seen.set(message.seq, message);
  const messages = [...seen.values()].sort((one, other) => one.seq - other.seq);
  const [isAtStart, setAtStart] = useState(!thread.has_earlier);
  const paging = useCommand();
  async function showEarlier() {
    /** @type {{ threads: Thread[] }} */
    const { threads } = await api.get("press", { before: String(messages[0].seq) });
    const page = threads.find((each) => each.with === thread.with);
    for (const message of page?.messages ?? []) seen.set(message.seq, message);
    setAtStart(!page?.has_earlier);
  }
  const lastSeq = thread.messages.at(-1)?.seq ?? 0;
  useLayoutEffect(() => {
    store(api.storageKey(`read/${thread.with}`), lastSeq);
    list.current?.scrollTo(0, list.current.scrollHeight);
  }, [lastSeq]);
  useLayoutEffect(() => list.current?.focus(), []);

  /** @param {string} typed */
  function type(typed) {
    setText(typed);
    store(unsentKey, typed || null);
  }
  const send = sending.submits(async () => {
    await api.command("press", { to: thread.with, text });
    type("");
    await session.poll();
  });
  const bots = seat.powers.filter(({ power, bot }) => bot && thread.powers.includes(power));
  return html`<div class="thread">
    <div class="row">
      <${IconButton} icon="back" label="All threads" onClick=${onBack} />
      <h2>${thread.name}</h2>
    </div>
    <div ref=${list} class="messages" role="log" aria-label="Messages" tabindex="0">
      ${!thread.messages.length && html`<p class="quiet">No messages yet.</p>`}
      ${bots.map(({ power }) => html`<p class="quiet">A bot plays ${session.nameOf(power)}, and does not read press.</p>`)}
      ${!isAtStart && html`<button type="button" class="button small" aria-busy=${paging.busy} onClick=${() => paging.run(showEarlier)}>Earlier messages</button>`}
      ${messages.map(
        ({
          seq,
          turn,
          from,
          text,
        }) => html`<p key=${seq} class=${classes("bubble", from === seat.me?.power && "mine")} style=${ownerColours(session.atlas, from)}>
          <small>${session.nameOf(from)} · turn ${turn}</small>${text}
        </p>`,
      )}
    </div>
    <${ErrorMessage} message=${sending.error || paging.error} />
    ${
      session.isPlaying &&
      html`<form class="row" onSubmit=${send}>
        <input class="grow" type="text" aria-label="Message to ${thread.name}" placeholder="Write to ${thread.name}" required autocomplete="off"
          value=${text} onInput=${withValue(type)} />
        <button class="button primary" aria-busy=${sending.busy}>Send</button>
      </form>`
    }
  </div>`;
}
