#!/usr/bin/env bash
# Prints the made-up capture of the tutorial as CSV: 40 pumps over three hours.
# One firmware is slow for an hour, and one pump's clock runs ahead for ten minutes.
set -euo pipefail

# Each awk has its own rand(), so this brings a generator that gives the same numbers everywhere.
awk 'function random() { seed = (seed * 16807) % 2147483647; return seed / 2147483647 }
BEGIN {
    seed = 1
    print "id,time,arrival,device,firmware,flow"
    for (n = 0; n < 54000; n++) {
        arrival = 1767254400000 + n * 200
        pump = int(random() * 40)
        delay = 30 - 120 * log(1 - random())
        if (pump < 5 && n > 9000 && n < 27000) delay += 30000 + random() * 40000
        if (pump == 17 && n > 40000 && n < 43000) delay -= 240000
        printf "e-%d,%.0f,%.0f,pump-%02d,%s,%.1f\n", n, arrival - delay, arrival, pump, (pump < 5 ? "2.1" : "2.4"), 20 + random() * 5
    }
}'
