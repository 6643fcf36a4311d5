// What an order's form shows on the map, and what a tap on the map then does.

import { percent } from "../../components/format.js";

/** @import { FormOnMap, Option, Values } from "#server" */
/** @import { Marks } from "../navigation.js" */
/** @import { Session } from "../session.js" */

/** @param {Option} option */
const areaOf = (option) => option.area || option.value;

/**
 * A tap fills the form's first empty area, or else changes the last that the player picked in it.
 * @param {Session} session
 * @param {FormOnMap} form
 * @param {Values} preset The values that the form was opened with.
 * @param {(name: string, value: string) => void} change
 * @returns {Marks}
 */
export function marksOf({ nav, atlas }, form, preset, change) {
  const fields = form.fields.filter((field) => field.type === "area" && !field.advanced);
  const active =
    fields.find(({ name }) => !form.values[name]) ??
    fields.filter(({ name }) => !preset[name]).at(-1) ??
    fields.slice(1).at(-1);
  const options = (active?.options ?? []).filter((option) => areaOf(option) in atlas.areas);
  return {
    selected: fields.map(({ name }) => form.values[name]).filter((area) => area in atlas.areas),
    lit: options.map(areaOf),
    notes: Object.fromEntries(
      options.flatMap((each) =>
        each.chance == null ? [] : [[areaOf(each), percent(each.chance)]],
      ),
    ),
    arrows: form.map,
    onPick(area) {
      for (const field of active ? [active, ...fields] : fields) {
        const option = field.options?.find((each) => areaOf(each) === area);
        if (option) return change(field.name, option.value);
      }
      if (fields.length) nav.toast(`${area} cannot be chosen for this order.`);
    },
  };
}
