// A form that the server fills in after each change, and its marks on the map.

import { useLayoutEffect, useRef, useState } from "../../components/view.js";
import { useData } from "../../lib/hooks.js";
import { useSession } from "../session.js";
import { marksOf } from "./form-marks.js";

/** @import { FormOnMap, Values } from "#server" */

/**
 * @param {(values: Values) => Promise<FormOnMap>} fill
 * @param {Values} preset
 */
export function useFilledForm(fill, preset) {
  const session = useSession();
  const [wanted, setWanted] = useState(preset);
  const { data, error } = useData(
    async () => ({ form: await fill(wanted), answers: wanted }),
    [wanted, session.choicesInputs],
  );
  const form = data?.form;
  // The player's own changes show at once, until the server's corrected values arrive.
  const isCurrent = data?.answers === wanted;
  const values = useRef(preset);
  values.current = form && isCurrent ? form.values : wanted;
  /** @type {(name: string, value: unknown) => void} */
  const change = (name, value) => {
    values.current = { ...values.current, [name]: value };
    setWanted(values.current);
  };
  useLayoutEffect(() => form && session.nav.mark(marksOf(session, form, preset, change)), [form]);
  const latest = () => fill(values.current);
  return { form, values: values.current, isCurrent, change, latest, error };
}
