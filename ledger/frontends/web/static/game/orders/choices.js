// The lists of what can be ordered: from one area, or in one stage or group.

import { Icon } from "../../components/icons.js";
import { AreaView } from "../../components/panels.js";
import { classes, html, useLayoutEffect } from "../../components/view.js";
import { Loading } from "../../widgets/basics.js";
import { useLesson } from "../guide/lessons.js";
import { Medal } from "../parts.js";
import { useChoices, useSession } from "../session.js";
import { SheetFrame } from "../sheet-frame.js";

/** @import { Choice } from "#server" */

/** The guide's next order comes first, and those that are barred last. @param {{ choices: Choice[] }} props */
function ChoiceList({ choices }) {
  const { nav } = useSession();
  const lesson = useLesson();
  /** @param {Choice} choice */
  const rank = ({ form, blocked }) => (blocked ? 2 : form === lesson?.form ? 0 : 1);
  /** @param {Choice} choice */
  function entry(choice) {
    const { form, values, title, stage, group, hint, blocked } = choice;
    const isAdvised = rank(choice) === 0;
    const choose = () =>
      nav.push({ kind: "form", form, values: { ...(isAdvised && lesson?.advice), ...values } });
    return html`<li key=${form} class=${classes(blocked && "barred")}>
      <button type="button" class=${classes("choice", isAdvised && "advised")} data-form=${form} disabled=${Boolean(blocked)} onClick=${choose}>
        <${Medal} stage=${stage} group=${group} />
        <span class="grow"><strong>${title}</strong> <small>${blocked || hint}</small></span>
        ${!blocked && html`<${Icon} name="next" />`}
      </button>
    </li>`;
  }
  return html`<ul class="choices">
    ${[...choices].sort((one, other) => rank(one) - rank(other)).map(entry)}
  </ul>`;
}

/** @param {{ area: string }} props */
export function AreaSheet({ area }) {
  const { atlas, seat, nav, takesOrders } = useSession();
  const { data, error } = useChoices(area);
  useLayoutEffect(() => nav.mark({ selected: [area] }), []);
  return html`<${SheetFrame} title=${area} subtitle=${atlas.areas[area].kind}>
    <div class="sheet-body stack" tabindex="0">
      <${AreaView} area=${area} facts=${seat.map.facts[area] ?? []} officers=${seat.me?.roster.officers ?? []}>
        ${takesOrders && (data ? html`<${ChoiceList} choices=${data.choices} />` : html`<${Loading} error=${error} />`)}
        ${takesOrders && data?.choices.length === 0 && html`<p class="quiet">You can do nothing here this turn.</p>`}
      <//>
    </div>
  <//>`;
}

/** @param {{ title: string, forms: string[] }} props */
export function ChoicesSheet({ title, forms }) {
  const { data, error } = useChoices();
  const choices = data?.choices.filter(({ form }) => forms.includes(form));
  return html`<${SheetFrame} title=${title}>
    <div class="sheet-body stack" tabindex="0">
      ${choices ? html`<${ChoiceList} choices=${choices} />` : html`<${Loading} error=${error} />`}
    </div>
  <//>`;
}
