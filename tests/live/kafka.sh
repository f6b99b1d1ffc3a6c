#!/usr/bin/env bash
# Usage: tests/live/kafka.sh [COMMAND...]
# Starts a real Kafka broker on loopback, runs the tests that need one, or else the command, and stops the broker.
# It needs Java 17 and Maven, and the project built.
set -euo pipefail

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
port=${TIDEMARK_KAFKA_PORT:-19330}
jars=$PWD/build/kafka-4.1.2
work=$(mktemp -d)
broker=
trap '[[ -z $broker ]] || { kill -KILL "$broker"; wait "$broker" 2>/dev/null || true; }; rm -r "$work"' EXIT

if [[ ! -e $jars/complete ]]; then
    cat >"$work/pom.xml" <<'XML'
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>tidemark</groupId><artifactId>broker</artifactId><version>0</version>
  <dependencies>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>4.1.2</version></dependency>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka-streams</artifactId><version>4.1.2</version></dependency>
  </dependencies>
</project>
XML
    mvn --quiet --batch-mode --file "$work/pom.xml" dependency:copy-dependencies -DoutputDirectory="$jars"
    touch "$jars/complete"
fi

# One certificate serves as the broker's, the client's and their authority.
openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=tidemark -addext subjectAltName=IP:127.0.0.1 \
    -keyout "$work/key.pem" -out "$work/certificate.pem" 2>/dev/null
cat "$work/key.pem" "$work/certificate.pem" >"$work/both.pem"

export TIDEMARK_KAFKA=127.0.0.1:$port TIDEMARK_KAFKA_LOGIN=127.0.0.1:$((port + 1)) TIDEMARK_KAFKA_TLS=127.0.0.1:$((port + 2))
export TIDEMARK_KAFKA_CERTIFICATE=$work/both.pem TIDEMARK_KAFKA_JARS=$jars
listeners=PLAINTEXT://$TIDEMARK_KAFKA,SASL_PLAINTEXT://$TIDEMARK_KAFKA_LOGIN,SSL://$TIDEMARK_KAFKA_TLS
cat >"$work/broker.properties" <<PROPERTIES
node.id=1
process.roles=broker,controller
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:$((port + 3))
listeners=$listeners,CONTROLLER://127.0.0.1:$((port + 3))
advertised.listeners=$listeners
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,SSL:SSL,CONTROLLER:PLAINTEXT
log.dirs=$work/topics
log.retention.ms=-1
num.partitions=2
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
group.initial.rebalance.delay.ms=0
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
listener.name.sasl_plaintext.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_ann="open sesame";
ssl.client.auth=required
ssl.keystore.type=PEM
ssl.keystore.location=$work/both.pem
ssl.truststore.type=PEM
ssl.truststore.location=$work/certificate.pem
PROPERTIES

java -cp "$jars/*" kafka.tools.StorageTool format --cluster-id dGlkZW1hcmstdGVzdHMtMQ --config "$work/broker.properties" \
    --add-scram 'SCRAM-SHA-512=[name=ann,password=open sesame]' >"$work/log" 2>&1
java -Xmx512m -cp "$jars/*" kafka.Kafka "$work/broker.properties" >>"$work/log" 2>&1 &
broker=$!
until (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
    if ! kill -0 "$broker" 2>/dev/null; then
        broker=
        cat "$work/log" >&2
        exit 1
    fi
    sleep 0.3
done

(($# > 0)) || set -- ctest --test-dir build --output-on-failure --tests-regex 'KafkaTopics|RealKafka'
"$@"
