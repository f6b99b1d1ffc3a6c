#!/usr/bin/env bash
# Makes the pictures of the manual again, from the programs in build/bin.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export QT_QPA_PLATFORM=offscreen
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

picture() {
    build/bin/tidemark "${@:2}" --screenshot "docs/images/$1.png"
}

# Takes a file name, the future guard and the allowed lateness.
write_pumps() {
    cat >"$folder/$1" <<END
{"inputs": [{"name": "pumps", "type": "file", "path": "pumps.csv", "time_field": "time", "time_unit": "ms",
             "arrival_field": "arrival", "arrival_unit": "ms"}],
 "time": "event", "group_by": ["device"], "window": {"size": "1m"}, "aggregates": ["avg(flow)"],
 "watermark": {"max_out_of_orderness": "2s", "max_future_skew": "$2"}, "allowed_lateness": "$3"}
END
}

docs/rides.sh "$folder"
picture job "$folder/rides.sql" --size 1440x860 --input "rides=$folder/rides.jsonl" --input "tariffs=$folder/tariffs.jsonl"

docs/pumps.sh >"$folder/pumps.csv"
write_pumps pumps.json 0s 0s
write_pumps fixed.json 1s 90s
picture main-window "$folder/pumps.json" --size 1440x810
picture tutorial-event "$folder/pumps.json" --size 1440x810 --select-seq 40796
picture tutorial-fixed "$folder/fixed.json" --size 1440x810
picture lesson --lesson lateness --size 1280x720

# A lesson leaves the whole screen to the timeline.
sed -n '/json worked.json$/,/^}$/p' docs/semantics.md | sed 1d >"$folder/worked.json"
cat >"$folder/lesson.json" <<'END'
{"lesson": 2, "title": "A worked example", "scenario": "worked.json", "steps": [{"stop": "end", "say":
 "Event time runs to the right, and arrival time runs up.\n\nThe thick staircase is the watermark. A window is blue while it is open, fires at the green bar, and is amber until it closes.\n\nC came while its window was amber, so it is late. E came after that, so it is dropped."}]}
END
picture worked-example "$folder/lesson.json" --size 1200x560
