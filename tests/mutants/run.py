"""Plants each error in a scratch copy of the tree, and fails unless it changes a verdict.

With arguments, only the mutants of those names are planted.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from planted import MUTANTS

ROOT = Path(__file__).resolve().parents[2]


def copy_tree(scratch):
    """Objects come along with their times, so that only what a patch touches is compiled."""
    unwanted = shutil.ignore_patterns(".*", "build")
    shutil.copytree(ROOT, scratch, ignore=unwanted, dirs_exist_ok=True)
    if (ROOT / "build/objects").exists():
        shutil.copytree(ROOT / "build/objects", scratch / "build/objects")


def verdicts(scratch, claims):
    """A crash or a broken build raises: neither shows that a check works."""
    make = ["make", "--silent", "BUILD=build", "INSTALL_PACKAGES=no", "WERROR="]
    subprocess.run(make, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
    verify = [scratch / "build/topocert", "verify", "--format", "csv", *claims]
    result = subprocess.run(verify, capture_output=True, encoding="utf-8", timeout=300)
    if result.returncode not in (0, 1, 3):
        raise RuntimeError(f"verify ended with code {result.returncode}: {result.stderr}")
    return {row["id"]: row for row in csv.DictReader(result.stdout.splitlines())}


def is_caught(mutant, scratch):
    path = scratch / mutant.path
    source = path.read_text(encoding="utf-8")
    path.write_text(mutant.apply(source), encoding="utf-8")
    row = verdicts(scratch, [mutant.claim])[mutant.claim]
    path.write_text(source, encoding="utf-8")
    caught = row["verdict"] != row["expected"]
    change = f"{row['expected']} -> {row['verdict']}" if caught else "SURVIVED"
    print(f"{mutant.name:31}{mutant.claim:25}{change:22}{row['witness']}".rstrip(), flush=True)
    return caught


def main(names):
    if unknown := set(names) - {mutant.name for mutant in MUTANTS}:
        sys.exit(f"there is no mutant named {', '.join(sorted(unknown))}")
    mutants = [mutant for mutant in MUTANTS if not names or mutant.name in names]
    with tempfile.TemporaryDirectory(prefix="topocert-mutants-") as folder:
        scratch = Path(folder)
        copy_tree(scratch)
        for row in verdicts(scratch, [mutant.claim for mutant in mutants]).values():
            if row["verdict"] != row["expected"]:
                sys.exit(f"{row['id']} is {row['verdict']} before any error is planted")
        caught = sum(is_caught(mutant, scratch) for mutant in mutants)
    print(f"{caught} of {len(mutants)} planted errors changed a verdict")
    sys.exit(caught < len(mutants))


if __name__ == "__main__":
    main(sys.argv[1:])
