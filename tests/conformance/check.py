#!/usr/bin/env python3
"""Runs conformance suites against tidemark-cli. The README beside it describes them."""
import argparse, base64, collections, gzip, json, math, pathlib, re, subprocess, sys, tempfile
from typing import Any

HERE = pathlib.Path(__file__).resolve().parent
ANSWERS = ("expect", "asks", "rows", "refused", "fails")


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


def comparable(value: Any) -> Any:
    """The value with its fractions cut to nine digits, and whole ones as integers."""
    if isinstance(value, float):
        rounded = float(f"{value:.9g}")
        return int(rounded) if rounded.is_integer() else rounded
    if isinstance(value, list):
        return [comparable(part) for part in value]
    return {name: comparable(part) for name, part in value.items()} if isinstance(value, dict) else value


def net_changes(rows: list[dict[str, Any]]) -> collections.Counter[tuple[int, str, str]]:
    """How often each row is added to each sink at each instant, less how often it is taken back."""
    net: collections.Counter[tuple[int, str, str]] = collections.Counter()
    for row in rows:
        values = json.dumps(comparable(row["values"]), sort_keys=True, ensure_ascii=False)
        net[row["at"], row["sink"] or "the query", values] += 1 if row["kind"].startswith("+") else -1
    return net


def kcat_dump(records: list[list[Any]], table: str) -> list[str]:
    """The table's records as `kcat -J` prints them: one partition after another."""
    offsets: collections.Counter[int] = collections.Counter()
    lines = []
    for _, partition, arrival, value, *key in sorted((r for r in records if r[0] == table), key=lambda r: r[1]):
        line = {"topic": table, "partition": partition, "offset": offsets[partition], "tstype": "create", "ts": arrival,
                "broker": 1, "key": key[0] if key else None, "payload": value}
        lines.append(json.dumps(line, separators=(",", ":")))
        offsets[partition] += 1
    return lines


def lay_out_job(case: dict[str, Any], folder: pathlib.Path) -> list[str]:
    """Writes the script and a file for each table. Returns the arguments that run them."""
    (folder / "job.sql").write_text(case["job"], encoding="utf-8")
    counts = case.get("partitions", {})
    arguments = ["job.sql"]
    for table, lines in ({name: kcat_dump(case["records"], name) for name in counts} | case.get("lookups", {})).items():
        (folder / f"{table}.jsonl").write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        arguments += ["--input", f"{table}={table}.jsonl"]
        arguments += ["--partitions", f"{table}={counts[table]}"] if table in counts else []
    (folder / "arguments").write_text(" ".join(arguments) + "\n")
    return arguments


def judge_job(cli: pathlib.Path, case: dict[str, Any], folder: pathlib.Path) -> str | None:
    """Compares with Flink's answer, which is `refused`, `fails` or `rows`. No case may connect to its script's brokers."""
    arguments = [*lay_out_job(case, folder), "--made-up"]
    if "refused" in case:
        done = subprocess.run([cli, "plan", "job.sql"], capture_output=True, text=True, timeout=30, cwd=folder)
        is_refused = done.returncode == 2 and re.search(r"job\.sql:\d+:\d+:", done.stderr)
        return None if is_refused else f"plan does not refuse it at a place, as Flink does: {case['refused']}"
    questions = [{"args": ["plan", "job.sql"], "has": [{"type": "stage", "kind": "sink"}]}]
    questions += [each | {"args": [each["args"][0], *arguments, *each["args"][1:]]} for each in case.get("asks", [])]
    if "fails" in case:
        stop = {"type": "finding", "code": "job_fails", "at": case["fails"]["at"]}
        questions.append({"args": ["doctor", *arguments, "--times", "ms"], "first": [stop]})
    if "rows" in case:
        lines = ask(cli, "run", *arguments, "--times", "ms", folder=folder)
        want, got = net_changes(case["rows"]), net_changes([line for line in lines if line["type"] == "row"])
        if wrong := min((change for change in want.keys() | got.keys() if want[change] != got[change]), default=None):
            return f"at {wrong[0]}, {wrong[1]} gets {got[wrong]:+} of {wrong[2]}, and Flink's gets {want[wrong]:+}"
    return next(filter(None, (answer(cli, question, folder) for question in questions)), None)


def run(cli, case, folder):
    folder.mkdir(parents=True, exist_ok=True)
    contents = {name: text.encode() for name, text in case.get("files", {}).items()}
    for name, content in (contents | {name: base64.b64decode(text) for name, text in case.get("binary", {}).items()}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    if "scenario" in case:
        (folder / "scenario.json").write_text(json.dumps(case["scenario"], indent=2))
    (folder / "expect.json").write_text(json.dumps({name: case[name] for name in ANSWERS if name in case}))
    try:
        if "job" in case:
            return judge_job(cli, case, folder)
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
