#!/usr/bin/env bash
# Makes the pictures of the manual again, from the programs in build/bin.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export QT_QPA_PLATFORM=offscreen
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# A made-up capture of 40 pumps over three hours. One firmware is slow for an hour, and one pump's clock runs ahead.
awk 'BEGIN {
    srand(1)
    print "id,time,arrival,device,firmware,flow"
    for (n = 0; n < 54000; n++) {
        arrival = 1767254400000 + n * 200
        pump = int(rand() * 40)
        delay = 30 - 120 * log(1 - rand())
        if (pump < 5 && n > 9000 && n < 27000) delay += 30000 + rand() * 40000
        if (pump == 17 && n > 40000 && n < 43000) delay -= 240000
        printf "e-%d,%.0f,%.0f,pump-%02d,%s,%.1f\n", n, arrival - delay, arrival, pump, (pump < 5 ? "2.1" : "2.4"), 20 + rand() * 5
    }
}' >"$folder/pumps.csv"
cat >"$folder/pumps.json" <<'END'
{"inputs": [{"name": "pumps", "type": "file", "path": "pumps.csv", "time_field": "time", "time_unit": "ms",
             "arrival_field": "arrival", "arrival_unit": "ms"}],
 "time": "event", "group_by": ["device"], "window": {"size": "1m"}, "aggregates": ["avg(flow)"],
 "watermark": {"max_out_of_orderness": "2s"}}
END

build/bin/tidemark "$folder/pumps.json" --screenshot docs/images/main-window.png
build/bin/tidemark --screenshot docs/images/lesson.png --lesson lateness --size 1280x720
