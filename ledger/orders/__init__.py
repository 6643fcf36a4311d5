"""The order language: text in, typed orders out, and back again in one standard spelling.

Only readability is judged here. Whether an order is legal is for the rules.
"""

from ledger.orders.grammar import parse_order, spell
from ledger.orders.header import Header, split_header
from ledger.orders.names import Vocabulary, find_area, find_power, vocabulary
from ledger.orders.packets import Problem, Reading, ReadLine, read_packet
from ledger.orders.standing.values import parse_choice, spell_choice
from ledger.orders.verbs.general import EMPTY_PACKET, without_private_press
from ledger.orders.words import OrderError

__all__ = [
    "EMPTY_PACKET",
    "Header",
    "OrderError",
    "Problem",
    "ReadLine",
    "Reading",
    "Vocabulary",
    "find_area",
    "find_power",
    "parse_choice",
    "parse_order",
    "read_packet",
    "spell",
    "spell_choice",
    "split_header",
    "vocabulary",
    "without_private_press",
]
