"""Prints the skipped tests and the totals from meson's JUnit logs."""

import sys
from xml.etree import ElementTree


def main(logs: list[str]) -> None:
    passed = failed = 0
    for log in logs:
        for case in ElementTree.parse(log).iter("testcase"):
            skipped = case.find("skipped")
            if skipped is not None:
                print(f"skipped {case.get('name')}: {case.findtext('system-out') or ''}".strip())
            elif case.find("failure") is None and case.find("error") is None:
                passed += 1
            else:
                failed += 1
    print(f"{passed} passed, {failed} failed")


if __name__ == "__main__":
    main(sys.argv[1:])
