"""What waits for a player, and what was done in their place."""

from collections.abc import Iterator, Sequence

from ledger.engine.voting import open_proposals
from ledger.game import events as ev
from ledger.game.state import State
from ledger.util.deadlines import spell_deadline, zone_of
from projections.panels.result import result
from projections.text.briefing.item import URGENT, Item, some
from projections.text.sentences.words import Words

Events = Sequence[ev.Event]


def waiting(events: Events, before: State, view: State, power: str) -> Iterator[Item]:
    notices = (*_entered(events, power), *_silence(events, view, power))
    for text in (*notices, *_unanswered(events, before, power), *_votes(view, power)):
        yield Item("waiting", URGENT, text)
    if view.public.ending or not view.is_playing(power):
        return
    supply, seats = view.rules.market.start, view.public.seats
    press = [e for e in events if isinstance(e, ev.PressSent) and power in e.readers]
    if senders := [view.rules.name(each.power) for each in press]:
        is_from_bots = all(seats[each.power].bot for each in press)
        yield Item(
            "waiting", supply * (0.5 if is_from_bots else 3), f"{some(senders)} wrote to you"
        )
    if broken := sorted(view.public.damage.keys() & view.private[power].companies.keys()):
        output = sum(view.rules.board.companies[name].output for name in broken)
        yield Item("waiting", output * supply / 2, f"idle until you repair: {some(broken)}")


def _entered(events: Events, power: str) -> Iterator[str]:
    entered = [
        f"e{event.seq}"
        for event in events
        if isinstance(event, ev.Filing) and event.power == power and event.at_terminal
    ]
    if entered:
        yield f"orders were entered for you at the game master's terminal: {some(entered)}"


def _silence(events: Events, view: State, power: str) -> Iterator[str]:
    if any(isinstance(event, ev.RoundClosed) and power in event.missed for event in events):
        text = "no orders came from you, so your standing orders and the defaults played"
        is_absent = view.is_absent(power) and not view.public.ending
        yield text + ". Rounds will not wait for you until you file again" * is_absent


def _unanswered(events: Events, before: State, power: str) -> Iterator[str]:
    question = before.view(power).open_question()
    asked = question.seq if question and before.private[power].answer is None else 0
    for event in events:
        if isinstance(event, ev.QuestionAsked):
            asked = event.seq
        elif isinstance(event, ev.AnswerFiled | ev.RoundClosed):
            if asked and isinstance(event, ev.RoundClosed):
                yield f"you did not answer e{asked}, so the default played"
            asked = 0


def _votes(view: State, power: str) -> Iterator[str]:
    due = [
        f"e{seq}"
        for seq, proposal in open_proposals(view).items()
        if power in proposal.voters and power not in proposal.votes
    ]
    if due:
        yield f"the host waits for your vote on {some(due)}"


def next_step(view: State, power: str) -> str:
    public, wait, limit = view.public, view.public.round, view.terms.turn_limit
    if public.ending:
        return result(public.ending, view.rules).sentence
    if view.terms.pace == "action":
        return "The game is played at a table, and recorded there."
    if wait.beacon_round and not wait.frozen:
        what = "The packets are locked, and the round" if public.turn else "The set-up"
        return f"{what} waits for round {wait.beacon_round} of the beacon."
    if wait.asked:
        whose = f"an answer from {Words(view.rules).name(wait.asked)}"
        step = f"The game waits for {'your answer' if wait.asked == power else whose}."
    else:
        step = f"Next: orders for turn {public.turn}" + f" of {limit}" * bool(limit)
        step += f", from Stage {wait.first_stage}." if wait.first_stage > 1 else "."
    if wait.paused:
        return f"{step} The game is paused."
    if not wait.deadline:
        return f"{step} No deadline is set."
    return f"{step} Deadline: {spell_deadline(wait.deadline, zone_of(view.terms.deadline))}."
