"""Names the tests that CTest skipped, and fails if this system could have run one.

usage: skipped_tests.py JUNIT_FILE PACKAGE_THAT_THE_SYSTEM_LACKS...

A test gives its reason by printing it: "../shared", "this CPU", or the names of the packages that it needs.
"""
import re
import sys
from pathlib import Path
from xml.etree import ElementTree


def reason_for(output: str, absent: list[str]) -> str | None:
    if "../shared" in output:
        return "they read public files in ../shared, which is not there"
    if "this CPU" in output:
        return "this CPU lacks their instruction set"
    named = sorted(set(absent) & set(re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", output)))
    return f"this system has no package {' or '.join(named)}" if named else None


def main(results: Path, absent: list[str]) -> int:
    left_out: dict[str, list[str]] = {}
    unexplained = 0
    for case in ElementTree.fromstring(results.read_text(encoding="utf-8", errors="replace")).iter("testcase"):
        if case.find("skipped") is None:
            continue
        output = case.findtext("system-out", "")
        reason = reason_for(output, absent)
        if reason is None:
            unexplained += 1
            print(f"FAIL {case.attrib['name']} was skipped, though this system should run it:\n{output}")
        else:
            left_out.setdefault(reason, []).append(case.attrib["name"])
    for reason, names in left_out.items():
        print(f"Left out, because {reason}:", *names, sep="\n  ")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
