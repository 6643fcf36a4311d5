// The organiser's list of people: renaming, merging, handing out links and forgetting.

import { counted } from "../components/format.js";
import { html, useId, useState, withValue } from "../components/view.js";
import { useCommand, useData } from "../lib/hooks.js";
import { request } from "../lib/http.js";
import { ConfirmButton, CopyableLink, ErrorMessage, Loading } from "../widgets/basics.js";

/** @import { HandedOut, Member } from "#server" */

const PEOPLE = "/api/organiser/people";

export function People() {
  const [version, setVersion] = useState(0);
  const [opened, setOpened] = useState(0);
  /** @type {{ data?: Member[], error?: string }} */
  const { data: everyone, error } = useData(() => request("GET", PEOPLE), [version]);
  if (!everyone) return html`<${Loading} error=${error} />`;
  if (!everyone.length) return html`<p>Nobody has joined a game yet.</p>`;
  return html`<ul class="game-list">
    ${everyone.map(
      (
        person,
      ) => html`<li key=${person.id}><details onToggle=${(/** @type {any} */ event) => event.target.open && setOpened(person.id)} open=${opened === person.id}>
        <summary><strong>${person.name}</strong> <small>#${person.id}, ${counted(person.games.length, "game")}</small></summary>
        ${opened === person.id && html`<${Person} person=${person} everyone=${everyone} onChange=${() => setVersion(version + 1)} />`}
      </details></li>`,
    )}
  </ul>`;
}

/** @param {{ person: Member, everyone: Member[], onChange: () => void }} props */
function Person({ person, everyone, onChange }) {
  const [name, setName] = useState(person.name);
  const [into, setInto] = useState("");
  const [handed, setHanded] = useState(/** @type {HandedOut | null} */ (null));
  const { run, submits, error } = useCommand();
  const id = useId();
  /** @type {(route: string, body: unknown) => Promise<any>} */
  const post = (route, body) => request("POST", `${PEOPLE}/${person.id}/${route}`, body);
  /** @type {(route: string, body: unknown) => () => Promise<void>} */
  const changes = (route, body) => () => post(route, body).then(onChange);
  /** @param {boolean} replace */
  const handsOut = (replace) => () => run(async () => setHanded(await post("link", { replace })));
  const others = everyone.filter((each) => each.id !== person.id);
  const kept = others.find((each) => String(each.id) === into);
  return html`<div class="stack">
    <p class="quiet">
      ${[person.address, !person.confirmed && "Typed in a lobby", person.games.join(", ")].filter(Boolean).join(" · ")}
    </p>
    <form class="field" onSubmit=${submits(changes("name", { name }))}>
      <label for="${id}-name">Name</label>
      <div class="row">
        <input id="${id}-name" class="grow" type="text" required value=${name} onInput=${withValue(setName)} />
        <button class="button">Rename</button>
      </div>
    </form>
    ${
      others.length > 0 &&
      html`<div class="field">
        <label for="${id}-into">Is the same person as</label>
        <select id="${id}-into" value=${into} onChange=${withValue(setInto)}>
          <option value="">Nobody else</option>
          ${others.map((each) => html`<option key=${each.id} value=${each.id}>${each.handle}</option>`)}
        </select>
      </div>`
    }
    ${
      kept &&
      html`<${ConfirmButton} label="Merge" onConfirm=${() => run(changes("merge", { into: kept.id }))}
        question="${kept.handle} will get the seats and the record of ${person.handle}, whose link will stop working. This cannot be undone." />`
    }
    ${handed && html`<${CopyableLink} label="For ${person.name} alone" link=${handed.link} isForOthers />`}
    ${handed?.note && html`<p class="quiet">${handed.note}</p>`}
    ${
      !handed &&
      html`<${ConfirmButton} label="Show their link" onConfirm=${handsOut(false)}
        question="Once you have seen it, it opens no seat in a game where the host plays." />`
    }
    <${ConfirmButton} label="Replace their link" onConfirm=${handsOut(true)}
      question="The old link will stop working, and so will the links of the seats that it opens." />
    <${ConfirmButton} label="Forget them" onConfirm=${() => run(changes("forget", {}))}
      question="Their name and address will be erased for good. Their games stay, under a number." />
    <${ErrorMessage} message=${error} />
  </div>`;
}
