"""usage: run.py BUILD_FOLDER [ROW...]

Times mlattr beside its peers and beside the floor, a plain read, write or copy of the same bytes.
Prints Markdown tables. It needs about 16 GiB of disk in the build folder.
`wide` sweeps over every command and call, and runs only when it is named.
"""

import os
import sys
import tempfile

from harness import MIB, print_heading, print_row, show_time


def show_ratio(ratio):
    decimals = 2 if ratio < 1 else 1 if ratio < 100 else 0
    return f"{ratio:.{decimals}f}×"


def print_speeds(rows):
    print_heading("Work", "mlattr", "Peer", "Ratio", "Goal", "Floor", "Added memory, and peer's")
    for row in rows:
        for title, goal, peer_name, ours, peer, floor in row():
            if ours.digest != peer.digest:
                sys.exit(f"{title}: mlattr and {peer_name} give different results")
            ratio = peer.seconds / ours.seconds
            memory = f"{ours.memory / MIB:.0f}, {peer.memory / MIB:.0f} MiB"
            print_row(
                title,
                show_time(ours.seconds),
                f"{peer_name} {show_time(peer.seconds)}",
                show_ratio(ratio),
                "" if goal is None else f"{goal}×" + (", MISSED" if ratio < goal else ""),
                show_time(floor.seconds) if floor else "",
                "" if "process" in title else memory,
            )


def main():
    build, *chosen = sys.argv[1:]
    os.environ["MLATTR_BUILD_DIR"] = build
    import corners
    import cutting
    import iree_tools
    import limits
    import reducing
    import small
    import speed
    import wide

    rows = speed.ROWS + small.ROWS + corners.ROWS + iree_tools.ROWS + cutting.ROWS
    sections = cutting.SECTIONS + reducing.SECTIONS + limits.SECTIONS
    names = [job.__name__ for job in rows + sections]
    sweep = [job.__name__ for job in wide.SECTIONS]
    if set(chosen) - {*names, *sweep, "wide"}:
        sys.exit("the rows are: " + ", ".join([*names, "wide", *sweep]))
    if "wide" in chosen:
        chosen += sweep

    def select(jobs):
        return [job for job in jobs if job.__name__ in (chosen or names)]

    with tempfile.TemporaryDirectory(dir=build) as scratch:
        os.chdir(scratch)
        if select(rows):
            print_speeds(select(rows))
        for section in select(sections + wide.SECTIONS):
            section()


main()
