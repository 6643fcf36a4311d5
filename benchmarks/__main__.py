"""`python -m benchmarks` runs every benchmark, each in a process of its own, and prints Markdown.

`python -m benchmarks engine mail` runs only those named. So does `python -m benchmarks.engine`.
"""

import subprocess
import sys

import click

BENCHMARKS = {
    "engine": "The store and the commands",
    "whatif": "Playing a round again",
    "table": "Recording at a table",
    "lists": "The lists of games",
    "mail": "Mail",
    "serving": "The web server",
    "filing": "Filing on a busy server",
    "speed": "Whole games and adjudication",
    "forecast": "The forecast",
    "bots": "The bots",
    "campaign": "The campaign preset",
}
"""Each one's module and heading, the quickest first."""


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    failed = []
    for name in names or BENCHMARKS:
        print(f"\n## {BENCHMARKS[name]}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    if failed:
        raise click.ClickException(f"These did not finish: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
