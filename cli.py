"""The `supremacy` command. Heavy imports happen inside the commands, so that it starts quickly."""

import atexit
import gc

from ledger.frontends.cli.app import main
from ledger.frontends.cli.commands import (  # noqa: F401 (each adds its commands to `main`)
    db,
    disputes,
    exports,
    history,
    mail,
    pictures,
    play,
    queries,
    statistics,
    teaching,
    tournament,
    web,
    whatif,
)
from ledger.frontends.cli.commands.players import absences, notices, people, rematches  # noqa: F401
from ledger.frontends.cli.table import commands  # noqa: F401

# Sweeping every imported module for garbage at exit would take a fifth of a short command.
atexit.register(gc.freeze)
# By default there are also sweeps among the imports, which find nothing and cost a tenth.
gc.set_threshold(10_000, 20)

if __name__ == "__main__":
    main()
