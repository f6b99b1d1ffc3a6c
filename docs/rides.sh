#!/usr/bin/env bash
# Writes the made-up job of the tutorial into a folder: rides.sql, and a dump of each of its two topics.
# A bike hire prices each ride by a tariff, and adds the fares up by the minute. The job has three faults.
set -euo pipefail
mkdir -p "${1:?give a folder to write to}"
cd "$1"

cat >rides.sql <<'END'
CREATE TABLE rides (
  id STRING, station STRING, app STRING,
  plan_name STRING, minutes INT, ms BIGINT,
  ts AS TO_TIMESTAMP_LTZ(ms, 3),
  WATERMARK FOR ts AS ts - INTERVAL '3' SECOND
) WITH (
  'connector' = 'kafka', 'topic' = 'rides',
  'format' = 'json'
);

CREATE TABLE tariffs (
  plan_name STRING, cents INT, ms BIGINT,
  ts AS TO_TIMESTAMP_LTZ(ms, 3),
  WATERMARK FOR ts AS ts,
  PRIMARY KEY (plan_name) NOT ENFORCED
) WITH (
  'connector' = 'upsert-kafka', 'topic' = 'tariffs',
  'key.format' = 'raw', 'value.format' = 'json'
);

-- Each ride pays the tariff of its own time.
CREATE VIEW fares AS
SELECT r.ts, r.minutes * t.cents AS fare
FROM rides r JOIN tariffs
  FOR SYSTEM_TIME AS OF r.ts AS t
  ON r.plan_name = t.plan_name;

SELECT window_end, SUM(fare) AS cents
FROM TUMBLE(TABLE fares, DESCRIPTOR(ts),
            INTERVAL '1' MINUTE)
GROUP BY window_start, window_end;
END

# Each awk has its own rand(), so this brings a generator that gives the same numbers everywhere.
awk 'function random() { seed = (seed * 16807) % 2147483647; return seed / 2147483647 }
function message(topic, part, arrival, key, value) {
    gsub(/"/, "\\\"", value)
    printf "{\"topic\":\"%s\",\"partition\":%d,\"offset\":%d,\"tstype\":\"create\",\"ts\":%.0f,\"key\":\"%s\",\"payload\":\"%s\"}\n",
        topic, part, offsets[topic, part]++, arrival, key, value >(topic ".jsonl")
}
BEGIN {
    seed = 1
    start = 1777881600000
    split("single day month", plans)
    split("market park campus harbour museum bridge", stations)
    for (minute = 0; minute <= 15; minute++) {
        for (plan = 1; plan <= 3; plan++) {
            at = start + minute * 60000
            message("tariffs", 0, at + 20, plans[plan],
                sprintf("{\"plan_name\":\"%s\",\"cents\":%d,\"ms\":%.0f}", plans[plan], 20 - 5 * plan + minute % 3, at))
        }
    }
    for (n = 0; n < 12000; n++) {
        arrival = start + 2000 + n * 200
        station = stations[1 + int(random() * 6)]
        plan = plans[1 + int(random() * 3)]
        app = random() < 0.04 ? "4.2" : "4.1"
        delay = 50 + random() * 900
        if (station == "harbour" && n > 6000 && n < 9000) delay += 20000 + random() * 20000
        message("rides", n % 2, arrival, "r-" n,
            sprintf("{\"id\":\"r-%d\",\"station\":\"%s\",\"app\":\"%s\",\"plan_name\":\"%s\",\"minutes\":%d,\"ms\":%.0f}",
                n, station, app, (app == "4.2" ? toupper(plan) : plan), 2 + int(random() * 30), arrival - delay))
    }
}'
