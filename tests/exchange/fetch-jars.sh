#!/usr/bin/env bash
# Fetches the jars of Flink and of Kafka Streams from Maven Central, once, and prints the folder that holds them.
# The tests take that folder from TIDEMARK_ENGINE_JARS. It needs Java 17 and Maven.
set -euo pipefail

flink=2.1.0
connector=4.0.1-2.0
streams=4.1.2
jars=${XDG_CACHE_HOME:-$HOME/.cache}/tidemark/jars-$flink-$connector-$streams

# Takes a folder's name, and then each artifact as GROUP:NAME:VERSION.
fetch() {
    local folder=$jars/$1 artifact group name version
    [[ ! -e $folder/complete ]] || return 0
    mkdir -p "$folder"
    {
        echo '<project><modelVersion>4.0.0</modelVersion>'
        echo '<groupId>tidemark</groupId><artifactId>engines</artifactId><version>0</version><dependencies>'
        for artifact in "${@:2}"; do
            IFS=: read -r group name version <<<"$artifact"
            echo "<dependency><groupId>$group</groupId><artifactId>$name</artifactId><version>$version</version></dependency>"
        done
        echo '</dependencies></project>'
    } >"$folder/pom.xml"
    mvn --quiet --batch-mode --file "$folder/pom.xml" dependency:copy-dependencies -DoutputDirectory="$folder" >&2
    touch "$folder/complete"
}

fetch flink org.apache.flink:flink-{clients,connector-{base,files},csv,json}:"$flink" \
    org.apache.flink:flink-table-{api-java-bridge,planner-loader,runtime}:"$flink" \
    org.apache.flink:flink-connector-kafka:"$connector"
fetch streams org.apache.kafka:kafka-streams:"$streams"
echo "$jars"
