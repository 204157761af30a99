"""Runs the groups named on the command line, or all. Group NAME is bench_NAME.py."""

import importlib
import subprocess
import sys
from pathlib import Path

from measure import ours


def main(wanted: list[str]) -> None:
    groups = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    if unknown := set(wanted) - set(groups):
        raise SystemExit(f"no group {', '.join(unknown)}; the groups are {', '.join(groups)}")
    subprocess.run(ours("--version"), check=True)
    for group in wanted or groups:
        print(f"\n== {group}", flush=True)
        importlib.import_module(f"bench_{group}").main()


if __name__ == "__main__":
    main(sys.argv[1:])
