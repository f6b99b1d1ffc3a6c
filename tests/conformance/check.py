#!/usr/bin/env python3
"""Runs conformance suites against tidemark-cli. See "Conformance suites" in docs/development.md."""
import argparse, base64, collections, gzip, json, math, pathlib, subprocess, sys, tempfile

HERE = pathlib.Path(__file__).resolve().parent


def differs(want, got, where):
    """First difference between want and got, or None. Fields that want does not name are free."""
    if isinstance(want, dict) and isinstance(got, dict):
        for name, value in want.items():
            if name not in got:
                return f"{where}.{name} is missing"
            if found := differs(value, got[name], f"{where}.{name}"):
                return found
        return None
    if isinstance(want, list) and isinstance(got, list):
        for i, (w, g) in enumerate(zip(want, got)):
            if found := differs(w, g, f"{where}[{i}]"):
                return found
        return None if len(want) == len(got) else f"{where}: expected {len(want)} items, got {len(got)}"
    if isinstance(want, float) and isinstance(got, (int, float)):
        same = math.isclose(want, got, rel_tol=1e-9, abs_tol=1e-9)
    else:
        same = want == got
    return None if same else f"{where}: expected {json.dumps(want)}, got {json.dumps(got)}"


def by_window(firings):
    groups = collections.defaultdict(list)
    for firing in firings:
        groups[json.dumps([firing.get(f) for f in ("key", "start", "end")], sort_keys=True)].append(firing)
    return groups


def judge(expect, rows):
    if not rows or rows[-1].get("type") != "summary":
        return "the last line is not a summary"
    summary = rows[-1]
    fates = ("on_time", "late", "partial", "dropped", "unassigned", "filtered", "rejected", "control")
    if sum(summary.get(f, 0) for f in fates) != summary.get("records"):
        return "the summary's fates do not add up to its records"
    clock = [r["at"] for r in rows if "at" in r]
    if clock != sorted(clock):
        return "'at' goes backwards"
    for kind in sorted({"fired", "retract"} & expect.keys()):
        want, got = by_window(expect[kind]), by_window(r for r in rows if r.get("type") == kind)
        for window in sorted(want.keys() | got.keys()):
            if found := differs(want[window], got[window], f"{kind}{window}"):
                return found
    dropped = [r.get("seq") for r in rows if r.get("type") == "dropped"]
    return differs(expect.get("dropped", dropped), dropped, "dropped") or differs(expect.get("summary", {}), summary, "summary")


def ask(*command, folder=None, warns="", status=0):
    done = subprocess.run(command, capture_output=True, text=True, timeout=30, stdin=subprocess.DEVNULL, cwd=folder)
    if done.returncode != status:
        raise ValueError(f"exit status {done.returncode}: {done.stderr.strip()[-200:]}")
    if warns not in done.stderr:
        raise ValueError(f"no warning names {warns}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def answer(cli, question, folder):
    """Runs one command. `lines` are all that it prints, `first` its first lines, `has` any, and `lacks` none."""
    rows = ask(cli, *question["args"], folder=folder, warns=question.get("warns", ""), status=question.get("exit", 0))
    matches = lambda want: any(not differs(want, row, "") for row in rows)
    first = question.get("first", [])
    faults = [differs(question.get("lines", rows), rows, "lines"), differs(first, rows[:len(first)], "first")]
    faults += [f"no line has {json.dumps(want)}" for want in question.get("has", []) if not matches(want)]
    faults += [f"a line has {json.dumps(want)}" for want in question.get("lacks", []) if matches(want)]
    return next((f"{question['args'][0]}: {fault}" for fault in faults if fault), None)


def run(cli, case, folder):
    folder.mkdir(parents=True, exist_ok=True)
    contents = {name: text.encode() for name, text in case.get("files", {}).items()}
    for name, content in (contents | {name: base64.b64decode(text) for name, text in case.get("binary", {}).items()}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    if "scenario" in case:
        (folder / "scenario.json").write_text(json.dumps(case["scenario"], indent=2))
    (folder / "expect.json").write_text(json.dumps(case.get("asks") or case["expect"]))
    try:
        if "asks" in case:
            return next(filter(None, (answer(cli, question, folder) for question in case["asks"])), None)
        fault = judge(case["expect"], ask(cli, "run", folder / "scenario.json", "--times", "ms", "--members"))
        if fault or "findings" not in case["expect"]:
            return fault
        codes = [r.get("code") for r in ask(cli, "doctor", folder / "scenario.json") if r.get("type") == "finding"]
        return differs(case["expect"]["findings"], codes[:1], "first finding")
    except (subprocess.TimeoutExpired, OSError, ValueError) as error:
        return str(error)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="path of tidemark-cli")
    parser.add_argument("suites", nargs="*", help="suite names or files (default: all in suites/)")
    parser.add_argument("--only", default="", help="run the cases whose name contains this")
    parser.add_argument("--keep", type=pathlib.Path, help="write each case's files under this folder")
    args = parser.parse_args()
    paths = [pathlib.Path(s) if "." in s else next((HERE / "suites").glob(s + ".*"), pathlib.Path(s)) for s in args.suites]
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for path in paths or sorted((HERE / "suites").iterdir()):
            with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
                for case in map(json.loads, lines):
                    if args.only not in case["name"]:
                        continue
                    fault = run(pathlib.Path(args.cli).resolve(), case, (args.keep or pathlib.Path(scratch)) / case["name"])
                    passed, failed = passed + (not fault), failed + bool(fault)
                    if fault:
                        print(f"FAIL {case['name']}: {fault}")
    print(f"conformance: {passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
