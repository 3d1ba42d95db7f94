"""Time per name in a Chrome trace, as a script would get it with Python's json module."""

import gzip
import json
import sys
from collections import Counter


def main(path: str) -> None:
    with gzip.open(path) if path.endswith(".gz") else open(path, "rb") as file:
        events = json.load(file)["traceEvents"]
    totals: Counter[str] = Counter()
    for event in events:
        if event["ph"] == "X":
            totals[event["name"]] += event["dur"]
    for name, total in totals.most_common():
        print(total, name)


if __name__ == "__main__":
    main(sys.argv[1])
