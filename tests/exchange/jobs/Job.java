import java.math.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;
import org.apache.flink.api.common.eventtime.*;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.*;
import org.apache.flink.streaming.api.windowing.windows.*;
import org.apache.flink.util.Collector;

/** A small DataStream job that counts. Each piece of a snippet is pasted under its heading. */
public class Job {
// Among the members of your class:

    public static void main(String[] args) throws Exception {
        Configuration loopback = new Configuration();
        for (String key : List.of("rest.address", "rest.bind-address", "jobmanager.bind-host", "taskmanager.host",
                "taskmanager.bind-host"))
            loopback.setString(key, "127.0.0.1");
        // One more than the topic has partitions, so nothing fires unless the lines see to that.
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(4, loopback);
        KafkaSource<Event> source = KafkaSource.<Event>builder()
            .setBootstrapServers(System.getenv("TIDEMARK_KAFKA"))
            .setTopics(args[0])
            .setValueOnlyDeserializer(new AbstractDeserializationSchema<Event>() {
                @Override
                public Event deserialize(byte[] json) { return Event.parse(json); }
            })
            .build();
// Before you read the source:
// In place of your fromSource and of assignTimestampsAndWatermarks, so that each partition has its own watermark:
            .keyBy(e -> e.key)
// After keyBy:
            .process(new Count<>(), Types.STRING);
        env.execute();
    }

    static class Count<W extends Window> extends ProcessWindowFunction<Event, String, String, W> {
        @Override
        public void process(String key, Context context, Iterable<Event> events, Collector<String> out) {
            long count = 0;
            for (Event e : events) count++;
            if (context.window() instanceof TimeWindow window) Event.print(key, window.getStart(), window.getEnd(), count);
            else Event.print(key, null, null, count);
        }
    }
}
