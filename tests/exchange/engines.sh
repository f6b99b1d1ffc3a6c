#!/usr/bin/env bash
# Usage: tests/exchange/engines.sh [REGEX]
# Fetches Flink, Kafka Streams and Spark, starts a broker on loopback, and runs the tests of exports on them, or those
# whose names match. It needs Java 17, Maven, Python's venv, and the project built.
# PastedLines pastes each engine's lines into a small job, and FlinkJob and FlinkSql run whole programs on files. Their
# results must equal Tidemark's. ExportedJava only compiles the Java.
# TIDEMARK_PYSPARK can name a Python that has PySpark already.
set -euo pipefail

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
TIDEMARK_ENGINE_JARS=$(tests/exchange/fetch-jars.sh)

if [[ -z ${TIDEMARK_PYSPARK:-} ]]; then
    version=4.1.2
    spark=${XDG_CACHE_HOME:-$HOME/.cache}/tidemark/pyspark-$version
    if [[ ! -e $spark/complete ]]; then
        python3 -m venv "$spark"
        "$spark/bin/pip" install --quiet "pyspark==$version"
        touch "$spark/complete"
    fi
    TIDEMARK_PYSPARK=$spark/bin/python
fi

export TIDEMARK_ENGINE_JARS TIDEMARK_PYSPARK FLINK_LIB=$TIDEMARK_ENGINE_JARS/flink
exec tests/live/kafka.sh ctest --test-dir build --output-on-failure --no-tests=error \
    --tests-regex "${1:-ExportedJava|PastedLines|FlinkJob|FlinkSql}"
