// Searching the log: for whole words, whatever their case, accents or kind of quotation mark.

import { game } from "./data.js";

/** @import { Line } from "#server" */

const LETTER = "[\\p{L}\\p{N}]";
const NO_LETTER = "[^\\p{L}\\p{N}]";

/**
 * Lower case with plain quotes, dashes and spaces and no accents. It keeps the text's length, so
 * that a match can be marked in the original.
 * @param {string} text
 */
const plain = (text) =>
  text
    .replace(/[“”„«»]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/[‐‑–—]/g, "-")
    .replace(/\u00a0/g, " ")
    .replace(/[\u00c0-\u024f]/g, (letter) => letter.normalize("NFD")[0])
    .toLowerCase();

/** @param {string} text */
const escapeForPattern = (text) =>
  text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");

/**
 * A pattern for a word or a phrase on its own, or in the plural. Its first group is the character
 * before the term, since Safari 15 cannot look behind. Its second is the term, unless one of the
 * `longer` names was found instead.
 * @param {string} term
 * @param {string[]} longer
 */
function termPattern(term, longer = []) {
  const escaped = escapeForPattern(term);
  const before = new RegExp(`^${LETTER}`, "u").test(term) ? `^|${NO_LETTER}` : "";
  const forms = term.endsWith("y") ? `${escaped.slice(0, -1)}(?:ys?|ies)` : `${escaped}s?`;
  const whole = new RegExp(`${LETTER}$`, "u").test(term) ? `${forms}(?!${LETTER})` : escaped;
  const choices = [...longer.map(escapeForPattern), `(${whole})`];
  return new RegExp(`(${before})(?:${choices.join("|")})`, "gu");
}

/**
 * Where each finding of a term starts and ends.
 * @param {RegExp} pattern
 * @param {string} text
 */
const spansOf = (pattern, text) =>
  [...text.matchAll(pattern)].flatMap(({ index, 1: before, 2: found }) =>
    found ? [[index + before.length, index + before.length + found.length]] : [],
  );

const placeNames = Object.keys(game.atlas.areas).map(plain);

/**
 * An area's name in quotes means that area alone: "Japan" is not the Sea of Japan.
 * @param {string} phrase
 */
function phrasePattern(phrase) {
  const longer = placeNames.filter((name) => name !== phrase && name.includes(phrase));
  return termPattern(phrase, placeNames.includes(phrase) ? longer : []);
}

/** The log calls officers by surname, so each line is also searched for their ranks and names. */
const officerNames = Object.entries(game.officers).map(([surname, title]) => ({
  pattern: termPattern(plain(surname)),
  names: plain(`${title}\n${title.split(" ")[0]} ${surname}`),
}));

/** By event. Each word is there in the plural too, so that "battles" finds every one. */
const keywords = new Map(
  Object.entries(game.keywords).flatMap(([words, events]) => {
    const forms = words.replace(/\w+/g, "$& $&s");
    return events.map((seq) => [seq, forms]);
  }),
);

/** @type {Map<Line, string>} */
const searchTexts = new Map();

/** @param {Line} line */
function searchText(line) {
  let text = searchTexts.get(line);
  if (text === undefined) {
    const own = plain(
      [
        `e${line.seq}`,
        line.text,
        keywords.get(line.seq),
        line.order?.text,
        ...(line.areas ?? []),
      ].join("\n"),
    );
    const named = officerNames.filter(({ pattern }) => own.search(pattern) >= 0);
    text = [own, ...named.map(({ names }) => names)].join("\n");
    searchTexts.set(line, text);
  }
  return text;
}

export class Query {
  #patterns;

  /** @param {string} text Words, and phrases in quotes. */
  constructor(text) {
    const found = [...plain(text.normalize("NFC")).matchAll(/"([^"]+)"?|[^\s"]+/g)];
    this.#patterns = found.flatMap(([word, phrase]) => {
      // Single quotes and the punctuation of a pasted sentence are no part of a word.
      const term = phrase?.trim() ?? word.replace(/^'|[',.;]+$/g, "");
      return term ? [phrase ? phrasePattern(term) : termPattern(term)] : [];
    });
  }

  get isEmpty() {
    return !this.#patterns.length;
  }

  /** @param {Line} line */
  matches(line) {
    return this.#patterns.every((pattern) => spansOf(pattern, searchText(line)).length > 0);
  }

  /**
   * The text in parts. Those at odd indexes are what was searched for.
   * @param {string} text
   */
  split(text) {
    if (this.isEmpty) return [text];
    const spans = this.#patterns.flatMap((pattern) => spansOf(pattern, plain(text)));
    /** @type {number[]} */
    const edges = [];
    for (const [start, end] of spans.sort(([one], [other]) => one - other)) {
      if (start >= (edges.at(-1) ?? 0)) edges.push(start, end);
    }
    return [0, ...edges].map((start, n) => text.slice(start, edges[n]));
  }
}
