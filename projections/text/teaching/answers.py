"""The answers to `help`, `help VERB` and `rules TOPIC`, for every front end."""

from ledger.game.rulebook import load_rules
from ledger.game.ruleset import STAGE_NAMES, Ruleset
from ledger.game.state import State
from ledger.orders.forms import DECISION_HELP, DECISIONS
from ledger.orders.verbs import VERBS, verbs_meant
from ledger.orders.words import split_words
from ledger.util.errors import NotFound, suggest
from projections.text.grids import Block, Grid
from projections.text.paragraphs import paragraph
from projections.text.rule_listing import house_blocks, in_force, rules_blocks
from projections.text.teaching.costs import cost_blocks
from projections.text.teaching.examples import own_examples
from projections.text.teaching.references import REFERENCES, reference_blocks
from projections.text.teaching.topics import TOPICS, find_topic, topics_of

_COST_WORDS = ("costs", "cost", "prices")
HOUSE_RULES = "house rules"
_HOUSE_WORDS = ("house", "campaign", "preset")


def help_blocks(
    rules: Ruleset, asked: str, view: State | None = None, power: str = ""
) -> list[Block]:
    """With a view, the examples name that power's own places."""
    words = split_words(asked)
    examples = own_examples(view, power) if view and power in view.playing() else {}
    if not words or words[0] in ("orders", "order", "verbs", "me"):
        return _overview(rules, examples)
    word = words[0]
    if word in _COST_WORDS:
        return cost_blocks(rules)
    if word in _HOUSE_WORDS or (word not in VERBS and find_topic(word)):
        return topic_blocks(rules, word)
    if verbs := verbs_meant(word):
        return _verb_blocks(rules, verbs[0].word, examples)
    try:
        return topic_blocks(rules, asked)
    except NotFound:
        hint = suggest(word, [*VERBS, *TOPICS]) or " `help` alone lists the orders."
        raise NotFound(f"There is no order or topic called '{word:.40}'.{hint}") from None


def is_topic(word: str) -> bool:
    kinds = _kinds_by_plural(load_rules())
    known = {*_COST_WORDS, *_HOUSE_WORDS, *REFERENCES, *kinds, *kinds.values()}
    return word.lower() in known or any(map(find_topic, split_words(word)))


def topic_blocks(rules: Ruleset, asked: str) -> list[Block]:
    """A topic in sentences or, failing that, the settings with that word in their names."""
    words = split_words(asked)
    if not words:
        return [*_topic(rules, "turn"), *_topic(rules, "winning"), _topic_list(rules)]
    if words[0] in _COST_WORDS[:2]:
        return cost_blocks(rules)
    if words[0] in _HOUSE_WORDS:
        return house_blocks(rules)
    if words[0] in REFERENCES:
        return reference_blocks(words[0], asked.split()[1:])
    if name := next(filter(None, map(find_topic, words)), None):
        return _topic(rules, name)
    wanted = asked.strip(" .").lower()
    try:
        return rules_blocks(rules, in_force(rules, _kinds_by_plural(rules).get(wanted, wanted)))
    except NotFound:
        choices = suggest(words[0], topics_of(rules)) or f" {_topic_list(rules)}"
        raise NotFound(f"There is no rule on '{wanted:.40}'.{choices}") from None


def _kinds_by_plural(rules: Ruleset) -> dict[str, str]:
    return {rules.piece(kind).plural: kind for kind in (*rules.units, *rules.weapons)}


def _topic(rules: Ruleset, name: str) -> list[Block]:
    topic = TOPICS[name]
    if not rules.uses(topic.expansion):
        return [_unused(name, topic.expansion)]
    return [paragraph(sentence) for sentence in topic.tell(rules)]


def _topic_list(rules: Ruleset) -> str:
    topics = ", ".join([*topics_of(rules), _HOUSE_WORDS[0], *REFERENCES])
    return paragraph(f"Ask `rules TOPIC` for any of: {topics}.")


def _unused(what: str, expansion: str) -> str:
    return paragraph(f"This game does not use the '{expansion}' expansion, so it has no {what}.")


def _overview(rules: Ruleset, examples: dict[str, str]) -> list[Block]:
    stages: dict[int, list[str]] = {}
    for verb, about in VERBS.items():
        if rules.uses(about.expansion):
            stages.setdefault(about.stage, []).append(verb)
    rows = []
    for stage, verbs in sorted(stages.items(), key=lambda entry: entry[0] or len(STAGE_NAMES)):
        first = verbs[0] if stage else "press"
        example = examples.get(first, VERBS[first].example)
        label = f"{stage} {STAGE_NAMES[stage]}" if stage else "Any time"
        rows.append([label, f"{example}\n(also {', '.join(v for v in verbs if v != first)})"])
    rows = [[label, text.removesuffix("\n(also )")] for label, text in rows]
    return [
        *_topic(rules, "turn")[:2],
        Grid("Orders, one a line", ["Stage", "Example"], rows),
        paragraph(
            "Ask `help VERB` for an order's forms, `help if` for conditions, `costs` for prices."
        ),
        _topic_list(rules),
    ]


def _verb_blocks(rules: Ruleset, verb: str, examples: dict[str, str]) -> list[Block]:
    about = VERBS[verb]
    if not rules.uses(about.expansion):
        return [_unused(f"`{verb}` order", about.expansion)]
    when = f"Stage {about.stage}, {STAGE_NAMES[about.stage]}" if about.stage else "Uses up no stage"
    rows = [
        ["What", about.does],
        ["When", when],
        *(["Form", form] for form in about.shown),
        ["Example", examples.get(verb, about.example)],
    ]
    note = "Words in [brackets] are optional." * any("[" in form for form in about.shown)
    blocks: list[Block] = [Grid(verb, ["", ""], rows, note=note)]
    if verb == "standing":
        kinds = [[k, "; ".join(values), DECISION_HELP[k][0]] for k, values in DECISIONS.items()]
        note = "Each also takes `ask` and `default`."
        blocks.append(Grid("", ["KIND", "VALUE", "Decides"], kinds, note=note))
    if about.topic:
        blocks += _topic(rules, about.topic)
    return blocks + cost_blocks(rules)[:2] * (about.topic == "building")
