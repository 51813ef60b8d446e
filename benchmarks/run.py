"""Run the benchmarks, and write their tables and plots into docs/.

A page names a benchmark in a pair of comments, and its output replaces what is between them:

    <!-- benchmark: resultants_flint.py 1 -->
    <!-- end -->
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click

from harness import DOCS, RESULTS

SECTION = re.compile(r"(<!-- benchmark: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


@click.command(help="Run the benchmarks, or those whose command contains one of WORDS.")
@click.argument("words", nargs=-1)
@click.option("--quick/--full", default=False, help="Use short caps and samples of the corpora.")
@click.option("--fresh", is_flag=True, help="Forget stored rows, in place of resuming from them.")
def main(words, quick, fresh):
    if fresh:
        shutil.rmtree(RESULTS, ignore_errors=True)
    environment = os.environ | {"SMARTCAS_QUICK": "1" if quick else ""}
    for page in sorted(DOCS.glob("*.md")):
        for opening, command, closing in SECTION.findall(page.read_text()):
            if words and not any(word in command for word in words):
                continue
            click.echo(command, err=True)
            script, *arguments = command.split()
            call = [sys.executable, Path(__file__).with_name(script), *arguments]
            output = subprocess.check_output(call, env=environment, text=True).strip()
            output += "\n\nMeasured in quick mode." * quick
            before, _, rest = page.read_text().partition(opening)
            page.write_text(f"{before}{opening}{output}\n{closing}{rest.partition(closing)[2]}")


if __name__ == "__main__":
    main()
