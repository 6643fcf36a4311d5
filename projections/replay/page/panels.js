// The panels: each draws what the tracks hold at one moment.

function table({ headings, rows, align }) {
  const side = (column) => align[column] === "r" && "r";
  const head = headings.map((text, n) => html("th", { scope: "col", class: side(n) }, text));
  const row = (cells) => html("tr", {}, cells.map((cell, n) => html("td", { class: side(n) }, cell)));
  return html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows.map(row)));
}

function factList(facts) {
  return html("dl", {}, facts.flatMap(([term, fact]) => [html("dt", {}, term), html("dd", {}, fact)]));
}

const quiet = (text) => html("p", { class: "quiet" }, text);
const standingOf = (power, seq) => valueAt(`standing/${power}`, seq);

function worthText({ playing, worth }) {
  if (!playing) return "Out";
  return worth === null ? "Worth secret" : money(worth);
}

function powerCards(seq) {
  return game.powers.map((power) => {
    const standing = standingOf(power, seq);
    const { playing, worth, territories, units } = standing;
    const lands = `${territories} ${territories === 1 ? "territory" : "territories"}`;
    return html(
      "li",
      { style: livery(power), "data-power": power },
      badge(power),
      html("strong", { class: (!playing || worth === null) && "unknown" }, worthText(standing)),
      html("small", {}, `${lands} · ${units} ${units === 1 ? "unit" : "units"}`),
    );
  });
}

/** One resource's price from the first event up to this one, as steps. */
function priceChart(resource, seq) {
  const { seqs, values } = game.tracks.market;
  const prices = values.map((value) => game.values[value][resource]);
  const top = prices.reduce((most, price) => Math.max(most, price ?? 0), 1);
  const past = prices.slice(0, placeOf(seqs, seq, Number) + 1);
  const steps = past.map((price, n) => `H${seqs[n]}V${top - (price ?? 0)}`).join("");
  const box = { viewBox: `0 0 ${game.last} ${top}`, preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg", box, svg("path", { d: `M0 ${top}${steps}H${seq}V${top}` }));
}

function marketPanel(seq) {
  const prices = Object.entries(valueAt("market", seq)).map(([resource, price]) => {
    const figure = html("p", {}, `${resource} `, html("strong", {}, money(price)));
    return html("div", { class: "price", "data-resource": resource }, figure, priceChart(resource, seq));
  });
  const stocks = game.powers.map((power) => standingOf(power, seq).stocks);
  const items = Object.keys(stocks[0]);
  const tags = game.powers.map(badge);
  const rows = items.map((item) => [item, ...stocks.map((held) => held[item])]);
  const held = table({ headings: ["Item", ...tags], rows, align: "l".padEnd(tags.length + 1, "r") });
  return [
    html("h3", {}, "Prices"),
    ...(prices.length ? prices : [quiet("The market has not opened.")]),
    html("h3", {}, "Stocks"),
    html("div", { class: "scrolls stocks" }, held),
  ];
}

function officersPanel(seq) {
  const sections = game.powers.flatMap((power) => {
    const roster = valueAt(`roster/${power}`, seq);
    return roster.rows.length ? [html("h3", {}, badge(power)), table(roster)] : [];
  });
  return sections.length ? sections : [quiet("There are no officers at this moment.")];
}

const unfolded = new Set();

function detentePanel(seq) {
  const worth = (power) => standingOf(power, seq).worth;
  const known = game.powers.filter((power) => worth(power) !== null);
  const top = Math.max(1, ...known.map(worth));
  const ranked = known.sort((one, other) => worth(other) - worth(one)).map((power) => {
    const share = `--share:${Math.max(0, (100 * worth(power)) / top)}%`;
    const figure = html("strong", {}, worthText(standingOf(power, seq)));
    const details = html(
      "details",
      { style: `${livery(power)};${share}`, open: unfolded.has(power) || known.length === 1 },
      html("summary", {}, badge(power), figure),
      table(valueAt(`valuation/${power}`, seq)),
      factList(valueAt(`holdings/${power}`, seq)),
    );
    details.addEventListener("toggle", () => unfolded[details.open ? "add" : "delete"](power));
    return details;
  });
  const note = known.length < game.powers.length
    ? "A power's cash and companies are its own secret until the game ends."
    : "Choose a power to see its assets.";
  return [html("h3", {}, "Worth, if Détente came now"), ...ranked, quiet(note)];
}

function areaPanel(area, seq) {
  const { kind, neighbours, companies } = game.places[area];
  const officers = game.powers
    .flatMap((power) => valueAt(`roster/${power}`, seq).rows)
    .filter((row) => row.at(-1) === area)
    .map(([name, offense, defense]) => `${name} (${offense}/${defense})`);
  const lists = { Officers: officers, Companies: companies, Borders: neighbours };
  const listed = Object.entries(lists).filter(([, names]) => names.length);
  const facts = listed.map(([term, names]) => [term, names.join(", ")]);
  return [
    html("h2", {}, area),
    quiet(kind),
    factList([...(valueAt(`area/${area}`, seq) ?? []), ...facts]),
    html("button", { "data-search": `"${area}"` }, "Events here"),
  ];
}

const PANELS = { market: marketPanel, officers: officersPanel, detente: detentePanel };
