#!/usr/bin/env python3
"""Prints random Flink SQL jobs with their records, as cases whose answers are yet to be recorded from Flink.

Each stage is a view with the columns k, id, v and t, so any stage can follow any other. A job holds nothing that Flink leaves to
chance: no table is read twice by one query, and only rows that come in a certain order may tie.
"""
import argparse, dataclasses, datetime, enum, json, random
from typing import Any, Callable

FIRST_ARRIVAL = 1773482400000
# The last two are six hours before the clocks of Berlin go forward and back.
FIRST_HOURS = [FIRST_ARRIVAL, 1774724400000, 1792868400000]
Row = dict[str, Any]


class Order(enum.IntEnum):
    """Which of the rows of one instant come in an order that Flink's rules settle."""
    NONE = 0
    OF_A_KEY = 1
    ALL = 2


@dataclasses.dataclass(frozen=True)
class Stream:
    name: str
    is_timed: bool = True
    updates: bool = False
    order: Order = Order.ALL


@dataclasses.dataclass
class Table:
    name: str
    format: str
    partitions: int
    has_deletes: bool
    latest: dict[Any, Row] = dataclasses.field(default_factory=dict)
    key: str = "k"


class Job:
    def __init__(self, seed: str) -> None:
        self.dice = random.Random(seed)
        self.statements: list[str] = []
        self.tables: list[Table] = []
        self.lookups: dict[str, list[str]] = {}
        self.kinds: list[str] = []
        self.has_instants = self.chance(0.55)
        self.counts_hours = self.chance(0.15)
        self.has_null_keys = self.chance(0.2)
        self.parallelism = self.pick(1, 1, 1, 2, 3)
        if self.parallelism > 1:
            self.statements.append(f"SET 'parallelism.default' = '{self.parallelism}'")
        self.goes_idle = self.chance(0.3) or self.parallelism > 2
        if self.goes_idle:
            self.statements.append(f"SET 'table.exec.source.idle-timeout' = '{self.pick(1, 2, 3)} s'")
        if self.counts_hours or self.chance(0.15):
            self.statements.append(f"SET 'table.local-time-zone' = '{self.pick('Europe/Berlin', 'Europe/Berlin', 'Asia/Kolkata')}'")

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def pick(self, *choices: Any) -> Any:
        return self.dice.choice(choices)

    def span(self, units: int) -> str:
        return f"INTERVAL '{units}' {'HOUR' if self.counts_hours else 'SECOND'}"

    def view(self, query: str, like: Stream, order: Order = Order.ALL, **changes: bool) -> Stream:
        name = f"s{len(self.statements)}"
        self.statements.append(f"CREATE VIEW {name} AS {query}")
        return dataclasses.replace(like, name=name, order=min(order, like.order), **changes)

    def table(self, form: str = "json", is_versioned: bool = False) -> Stream:
        name = "abcdef"[len(self.tables)]
        is_upsert = form == "upsert"
        goes_by_arrival = is_upsert and self.has_instants and not self.counts_hours and self.chance(0.6)
        is_timed = not is_upsert or is_versioned or goes_by_arrival or self.chance(0.3)
        partitions = max(self.pick(1, 1, 2), self.parallelism - self.pick(0, 0, 0, 1) * (self.parallelism > 2))
        table = Table(name, form, partitions, not is_upsert or goes_by_arrival or not is_timed)
        table.key = "k" if is_versioned else self.pick("k", "id")
        columns = ["k STRING", "id BIGINT", "v BIGINT"]
        if goes_by_arrival:
            columns.append("t TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'")
        else:
            columns.append("ms BIGINT, t AS TO_TIMESTAMP_LTZ(ms, 3)" if self.has_instants else "t TIMESTAMP(3)")
        if is_timed:
            columns.append("WATERMARK FOR t AS t" + self.pick("", " - INTERVAL '0.001' SECOND", *(f" - {self.span(n)}" for n in (1, 2))))
        if is_upsert or is_versioned or (form != "json" and self.chance(0.5)):
            columns.append(f"PRIMARY KEY ({table.key}) NOT ENFORCED")
        self.statements.append(f"CREATE TABLE {name} ({', '.join(columns)}) WITH ({connector(name, form)})")
        self.tables.append(table)
        return Stream(name, is_timed, form != "json")

    def any_table(self) -> Stream:
        return self.table(self.pick(*["json"] * 8, "debezium-json", "canal-json", "upsert", "upsert"))

    def shuffled(self, stream: Stream) -> Order:
        """The two halves of an update may go to different subtasks, and race from there."""
        return Order.NONE if stream.updates and self.parallelism > 1 else Order.ALL

    # Stages

    def filter(self, stream: Stream) -> Stream:
        condition = self.pick("v > 2", "MOD(id, 4) <> 0", "k <> 'b' OR v < 5", "v IS NULL OR v <> 3", "k IN ('a', 'b')")
        return self.view(f"SELECT k, id, {self.pick('v', 'v', 'v + 1 AS v')}, t FROM {stream.name} WHERE {condition}", stream)

    def union(self, stream: Stream) -> Stream:
        other = self.table()
        time = "t" if stream.is_timed else f"t + {self.span(1)}"
        return self.view(f"SELECT k, id, v, t FROM {stream.name} UNION ALL SELECT k, id, v, {time} FROM {other.name}", stream)

    def windowing(self, *more: str) -> str:
        """A table function, with {} for its table."""
        kind, step = self.pick("TUMBLE", "TUMBLE", "HOP", "CUMULATE", *more), self.pick(1, 2, 2, 3)
        spans = [step + 1] if kind in ("TUMBLE", "SESSION") else [step, step * self.pick(2, 3)]
        spans += [1] if kind == "TUMBLE" and self.chance(0.2) else []
        return f"TABLE({kind}(TABLE {{}}{' PARTITION BY k' * (kind == 'SESSION')}, DESCRIPTOR(t), {', '.join(map(self.span, spans))}))"

    def measures(self, over: str = "") -> str:
        measure = self.pick("COUNT(*)", "COUNT(*)", "SUM(v)", "MAX(v)", "MIN(v)", "AVG(v)", "COUNT(DISTINCT v)", "COUNT(v)")
        return f"id, {measure} {over} AS v" if over else f"{self.pick('SUM', 'MAX', 'MIN')}(id) AS id, {measure} AS v"

    def window(self, stream: Stream) -> Stream:
        key, group = self.pick(*[("k", "k, ")] * 4, ("MAX(k) AS k", ""))
        query = (f"SELECT {key}, {self.measures()}, window_time AS t FROM {self.windowing(*['SESSION'] * bool(group)).format(stream.name)} "
                 f"GROUP BY {group}window_start, window_end, window_time")
        if self.chance(0.2):
            kind, spans = self.pick(("TUMBLE", [3]), ("HOP", [2, 4]), ("SESSION", [2]))
            arguments = ", ".join(["t", *map(self.span, spans)])
            query = f"SELECT {key}, {self.measures()}, {kind}_ROWTIME({arguments}) AS t FROM {stream.name} GROUP BY {group}{kind}({arguments})"
        return self.view(query, Stream("", order=Order.OF_A_KEY if group else Order.NONE))

    def ranking(self, stream: Stream, by_key: bool) -> str:
        may_tie = stream.order >= (Order.OF_A_KEY if by_key else Order.ALL) and self.chance(0.6)
        return self.pick("v DESC", "v DESC", "v", "v DESC NULLS FIRST") + ("" if may_tie else ", id, k, t")

    def window_rank(self, stream: Stream) -> Stream:
        by_key = self.chance(0.6)
        order, places = self.ranking(stream, by_key), self.pick("<= 1", "<= 2", "= 2")
        if stream.order == Order.ALL and self.chance(0.4):
            order, places = self.pick("t", "t DESC"), "= 1"
        return self.view(f"SELECT k, id, {self.pick('v', 'n AS v')}, window_time AS t FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, "
                         f"window_end{', k' * by_key} ORDER BY {order}) AS n FROM {self.windowing().format(stream.name)}) WHERE n {places}",
                         stream, Order.OF_A_KEY if by_key else Order.NONE)

    def rank(self, stream: Stream) -> Stream:
        by_key = self.chance(0.5)
        query = (f"SELECT k, {self.pick('id', 'id', 'n AS id')}, v, t FROM (SELECT *, ROW_NUMBER() OVER ({'PARTITION BY k ' * by_key}"
                 f"ORDER BY {self.ranking(stream, by_key)}) AS n FROM {stream.name}) WHERE n {self.pick('= 1', '<= 2', '<= 3', 'BETWEEN 2 AND 3')}")
        if not by_key and self.chance(0.3):
            query = f"SELECT k, id, v, t FROM {stream.name} ORDER BY {self.ranking(stream, False)} LIMIT 3"
        order = Order.NONE if stream.order < Order.ALL and not by_key else self.shuffled(stream)
        return self.view(query, stream, order, updates=True, is_timed=False)

    def dedup(self, stream: Stream) -> Stream:
        time, keeps_last = self.pick("t", "t", "p") if stream.is_timed else "p", self.chance(0.4)
        key = self.pick("k", "k, v") if keeps_last else self.pick("k, v", "k, v", "k, MOD(id, 5)")
        source = stream.name if time == "t" else f"(SELECT *, PROCTIME() AS p FROM {stream.name})"
        query = f"SELECT k, id, v, t FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY {time}{' DESC' * keeps_last}) AS n FROM {source}) WHERE n = 1"
        is_at_once = (keeps_last or time == "p") and stream.order == Order.ALL
        return self.view(query, stream, Order.ALL if is_at_once else Order.NONE, updates=keeps_last or stream.updates)

    def over(self, stream: Stream) -> Stream:
        frames = ["", f"RANGE BETWEEN {self.span(self.pick(1, 2, 4))} PRECEDING AND CURRENT ROW"]
        counted = [f"ROWS BETWEEN {reach} PRECEDING AND CURRENT ROW" for reach in (self.pick(1, 2), "UNBOUNDED")]
        frame = self.pick(*frames, *(counted if stream.order > Order.NONE else []))
        time, source = ("p", f"(SELECT *, PROCTIME() AS p FROM {stream.name})") if frame in counted and self.chance(0.2) else ("t", stream.name)
        over = f"OVER (PARTITION BY k ORDER BY {time} {frame})"
        columns = f"id, LAG(v) {over} AS v" if not frame and stream.order > Order.NONE and self.chance(0.4) else self.measures(over)
        return self.view(f"SELECT k, {columns}, t FROM {source}", stream, Order.OF_A_KEY)

    def sort(self, stream: Stream) -> Stream:
        return self.view(f"SELECT k, id, v, t FROM {stream.name} ORDER BY t{self.pick('', ', v DESC, id')}", stream)

    def aggregate(self, stream: Stream) -> Stream:
        key = self.pick("k", "k", "k", "CAST(MOD(v, 3) AS STRING)")
        having = self.pick("", "", "", " HAVING COUNT(*) > 1", " HAVING MOD(COUNT(*), 3) <> 0")
        query = f"SELECT {key} AS k, {self.measures()}, MAX(t) AS t FROM {stream.name} GROUP BY {key}{having}"
        order = Order.NONE if stream.order < Order.ALL and key != "k" else self.shuffled(stream)
        return self.view(query, stream, order, updates=True, is_timed=False)

    def pairs(self, left: str, right: str, condition: str, kinds: list[str], time: str = "t") -> tuple[str, str]:
        kind = self.pick(*kinds)
        condition = self.pick(*["l.k = r.k"] * 5, "l.k IS NOT DISTINCT FROM r.k") + condition + self.pick("", "", " AND l.v <= r.v + 2")
        if kind.endswith("EXISTS"):
            return kind, f"SELECT k, id, v, {time} AS t FROM {left} l WHERE {kind} (SELECT * FROM {right} r WHERE {condition})"
        key, stamp = ({"RIGHT": f"r.{name}", "FULL": f"COALESCE(l.{name}, r.{name})"}.get(kind, f"l.{name}") for name in ("k", time))
        return kind, (f"SELECT {key} AS k, COALESCE(l.id, 0) * 31 + COALESCE(r.id, 0) AS id, {self.pick('l.v + r.v', 'r.v', 'l.v')} AS v, "
                      f"{stamp} AS t FROM {left} l {kind} JOIN {right} r ON {condition}")

    def join(self, stream: Stream) -> Stream:
        other = self.any_table()
        sides = self.dice.sample([stream.name, (self.aggregate(other) if self.chance(0.2) else other).name], 2)
        kind, query = self.pairs(sides[0], sides[1], "", ["INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "EXISTS", "NOT EXISTS"])
        updates = stream.updates or other.updates or other.name not in sides or kind != "INNER"
        return self.view(query, stream, Order.NONE, updates=updates, is_timed=False)

    def window_join(self, stream: Stream) -> Stream:
        windowing = self.windowing()
        left, right = (f"(SELECT * FROM {windowing.format(name)})" for name in self.dice.sample([stream.name, self.table().name], 2))
        kind, query = self.pairs(left, right, " AND l.window_start = r.window_start AND l.window_end = r.window_end",
                                 ["INNER", "INNER", "LEFT", "RIGHT", "FULL", "EXISTS", "NOT EXISTS"], "window_time")
        return self.view(query, stream, Order.NONE, is_timed=kind != "FULL")

    def interval_join(self, stream: Stream) -> Stream:
        left, right = self.dice.sample([stream.name, self.table().name], 2)
        before, after = self.pick(0, 1, 2, 3), self.pick(1, 2, 4)
        bounds = self.pick(f"r.t BETWEEN l.t - {self.span(before)} AND l.t + {self.span(after)}", f"r.t > l.t AND r.t < l.t + {self.span(after + 1)}",
                           f"l.t >= r.t + {self.span(1)} AND l.t - {self.span(after + 1)} <= r.t")
        kind, query = self.pairs(left, right, f" AND {bounds}", ["INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL"])
        return self.view(query, stream, Order.NONE, is_timed=kind != "FULL")

    def temporal_join(self, stream: Stream) -> Stream:
        form = self.pick("upsert", "upsert", "debezium-json", "canal-json", "json")
        versions = self.table(form, form != "json")
        if form == "json":
            versions = self.view(f"SELECT k, id, v, t FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY t DESC) AS n FROM {versions.name}) WHERE n = 1", versions)
        return self.view(f"SELECT l.k, l.id, r.v, l.t FROM {stream.name} l {self.pick('INNER', 'LEFT')} JOIN {versions.name} FOR SYSTEM_TIME AS OF l.t AS r "
                         f"ON l.k = r.k{self.pick('', '', ' AND l.v <= r.v + 2')}", stream, Order.OF_A_KEY)

    def lookup_join(self, stream: Stream) -> Stream:
        name = f"fees{len(self.lookups)}"
        self.lookups[name] = [json.dumps({"k": key, "fee": self.dice.randint(1, 5)}) for key in self.pick("ab", "abc", "aab")]
        self.statements.append(f"CREATE TABLE {name} (k STRING, fee BIGINT) WITH ('connector' = 'jdbc', 'url' = 'jdbc:h2:mem:', 'table-name' = 'fees')")
        return self.view(f"SELECT l.k, l.id, l.v + r.fee AS v, l.t FROM (SELECT *, PROCTIME() AS p FROM {stream.name}) l {self.pick('INNER', 'LEFT')} JOIN {name} "
                         f"FOR SYSTEM_TIME AS OF l.p AS r ON l.k = r.k{self.pick('', '', ' AND r.fee > 1', ' AND r.fee < l.v')}", stream)

    def extend(self, stream: Stream) -> Stream:
        """Adds a stage. Now and then it is one that does not suit the stream, which Flink then refuses."""
        is_careless = self.chance(0.04)
        has_room = len(self.tables) < 3
        stages: list[Callable[[Stream], Stream]] = [self.filter, self.aggregate, self.rank, self.lookup_join]
        stages += [self.union, self.join, self.join] * has_room
        if stream.is_timed or is_careless:
            stages += [self.window] * 3 + [self.temporal_join] * 2 * has_room
        if (stream.is_timed and not stream.updates) or is_careless:
            stages += [self.window_rank, self.over, self.over, self.sort] + [self.window_join, self.interval_join] * 2 * has_room
        if stream.order > Order.NONE and not stream.updates:
            stages += [self.dedup] * 3
        stage = self.pick(*stages)
        self.kinds.append(stage.__name__)
        # After an idle time, the first subtask to wake sets the next stage's watermark, and the rows of the others race with it.
        races = self.goes_idle and self.parallelism > 1 and stage not in (self.filter, self.union, self.lookup_join)
        return dataclasses.replace(stage(stream), is_timed=False) if races else stage(stream)

    def insert(self, stream: Stream) -> str:
        name = f"out{len(self.statements)}"
        columns = ["k STRING", "id BIGINT", "v BIGINT"] + [f"t TIMESTAMP{'_LTZ' * self.has_instants}(3)"] * self.chance(0.5)
        query = f"SELECT {', '.join(column.split()[0] for column in columns)} FROM {stream.name}"
        options = "'connector' = 'print'" if stream.updates and self.chance(0.9) else connector(name, "json")
        # Such a sink shows each row on the way to an instant's last, so their order must be settled.
        if stream.order == Order.ALL and self.chance(0.8):
            columns.append(f"PRIMARY KEY ({self.pick('k', 'k', 'id', 'k, id')}) NOT ENFORCED")
            options = connector(name, "upsert")
        self.statements.append(f"CREATE TABLE {name} ({', '.join(columns)}) WITH ({options})")
        return f"INSERT INTO {name} {query}"

    def script(self) -> str:
        streams = [self.any_table()]
        for _ in range(self.pick(2, 2, 2, 3, 3, 4)):
            streams.append(self.extend(streams[-1]))
        if self.chance(0.3):
            last = f"EXECUTE STATEMENT SET BEGIN\n{self.insert(self.pick(*streams[:-1]))};\n{self.insert(streams[-1])};\nEND"
        else:
            last = self.insert(streams[-1]) if self.chance(0.5) else f"SELECT * FROM {streams[-1].name}"
        return "".join(f"{statement};\n" for statement in [*self.statements, last])

    # Records

    def row(self, number: int, time: int) -> Row:
        row = {"k": self.pick(*"aaabbc"), "id": number, "v": None if self.chance(0.1) else self.dice.randint(1, 6)}
        if self.has_instants:
            return row | {"ms": time}
        return row | {"t": (datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=time)).isoformat(" ", "milliseconds")}

    def record(self, table: Table, arrival: int, row: Row) -> list[Any]:
        if table.format == "json":
            row["k"] = None if self.has_null_keys and self.chance(0.15) else row["k"]
            return [table.name, row["id"] % table.partitions, arrival, json.dumps(row)]
        row["id"] = self.dice.randint(1, 5) if table.key == "id" else row["id"]
        key = row[table.key]
        before = table.latest.pop(key, None)
        after = None if before and table.has_deletes and self.chance(0.25) else before if before and self.chance(0.1) else row
        if after:
            table.latest[key] = after
        place = [table.name, ord(str(key)) % table.partitions, arrival]
        if table.format == "upsert":
            return [*place, after and json.dumps(after), json.dumps({table.key: key})]
        if table.format == "debezium-json":
            return [*place, json.dumps({"before": before, "after": after, "op": "u" if before and after else "d" if before else "c"})]
        old = [{name: value for name, value in before.items() if after[name] != value}] if before and after else None
        return [*place, json.dumps({"data": [after or before], "old": old, "type": "UPDATE" if old else "DELETE" if before else "INSERT"})]

    def records(self) -> list[list[Any]]:
        unit, start = (3600000, self.pick(*FIRST_HOURS)) if self.counts_hours else (1000, FIRST_ARRIVAL)
        lanes = sum(table.partitions for table in self.tables)
        count = min(30, 12 + 3 * lanes + self.dice.randint(0, 6))
        arrival, records = FIRST_ARRIVAL, []
        for number in range(1, count + 1):
            # The last records leap ahead, so that the stages let go of what they hold.
            is_closing = number > count - min(lanes, 6)
            arrival += self.pick(10, 200, 430, 610, 1000, 1570) + 4000 * self.chance(0.04) + 2500 * is_closing
            halves = (arrival - FIRST_ARRIVAL) // 500 - self.pick(0, 0, 0, 0, 1, 2, 4, 9) + 12 * is_closing
            table = self.tables[number % len(self.tables)] if is_closing else self.pick(*self.tables)
            records.append(self.record(table, arrival, self.row(number, start + halves * unit // 2 + self.pick(0, 0, 0, 0, -1, 1))))
        return records


def connector(topic: str, form: str) -> str:
    kind, formats = ("upsert-kafka", "'key.format' = 'json', 'value.format' = 'json'") if form == "upsert" else ("kafka", f"'format' = '{form}'")
    return f"'connector' = '{kind}', 'topic' = '{topic}', {formats}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    for number in range(options.count):
        job = Job(f"{options.seed}-{number}")
        script = job.script()
        case = {"name": f"{options.seed}-{number:03}-{'-'.join(job.kinds)}", "job": script,
                "partitions": {table.name: table.partitions for table in job.tables}, "records": job.records()}
        print(json.dumps(case | ({"lookups": job.lookups} if job.lookups else {}) | {"origin": "Flink SQL 2.1.0"}))


if __name__ == "__main__":
    main()
