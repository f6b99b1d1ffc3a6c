import java.math.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;
import org.apache.kafka.common.serialization.*;
import org.apache.kafka.streams.*;
import org.apache.kafka.streams.kstream.*;

/** A small Kafka Streams application that counts. Each piece of a snippet is pasted under its heading. */
public class App {
// Among the members of your class:

    public static void main(String[] args) {
        Serde<Event> events = Serdes.serdeFrom((topic, e) -> null, (topic, json) -> Event.parse(json));
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(args[0], Consumed.with(Serdes.String(), events)
// In builder.stream, after Consumed.with:
            )
// Before groupByKey or groupBy:
            .groupByKey()
// After groupByKey or groupBy:
            .count()
// After the aggregate:
            .toStream()
            .foreach((window, count) -> Event.print(window.key(), window.window().start(), window.window().end(),
                count == null ? 0 : count));

        Properties properties = new Properties();
        properties.put("application.id", args[0]);
        properties.put("bootstrap.servers", System.getenv("TIDEMARK_KAFKA"));
// Among the properties, and with any suppress taken out, so that each record gives a result:
        KafkaStreams streams = new KafkaStreams(builder.build(), properties);
        streams.start();
    }
}
