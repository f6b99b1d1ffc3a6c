import com.fasterxml.jackson.databind.*;
import java.io.File;
import java.util.*;
import java.util.concurrent.*;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Runs the jobs of a plan side by side, each on a topic of its own. It feeds each one step by step, since a watermark
 * moves by the wall clock, and a backlog would be over before the first tick.
 */
public class Feed {
    static final long PAUSE_MILLIS = 1000;
    static final Map<String, Object> BROKER = Map.of("bootstrap.servers", System.getenv("TIDEMARK_KAFKA"));
    static final Admin ADMIN = Admin.create(BROKER);
    static final Producer<String, String> PRODUCER =
        new KafkaProducer<>(BROKER, new StringSerializer(), new StringSerializer());

    interface Work {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        List<Thread> feeders = new ArrayList<>();
        for (JsonNode job : new ObjectMapper().readTree(new File(args[0]))) feeders.add(start(() -> feed(job)));
        for (Thread feeder : feeders) feeder.join();
        Runtime.getRuntime().halt(0);
    }

    static Thread start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Throwable fault) {
                fault.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        });
        thread.start();
        return thread;
    }

    static void feed(JsonNode job) throws Exception {
        String topic = job.get("topic").asText();
        ADMIN.createTopics(List.of(new NewTopic(topic, job.get("partitions").asInt(), (short) 1))).all().get();
        long sent = 0;
        for (JsonNode step : job.get("steps")) {
            for (JsonNode record : step)
                PRODUCER.send(new ProducerRecord<>(topic, record.get("partition").asInt(), record.get("at").asLong(),
                    record.get("key").asText(), record.get("value").textValue())).get();
            // The job starts after the first step, or else its partitions could all be idle by then.
            if (sent == 0)
                start(() -> Class.forName(job.get("class").asText()).getMethod("main", String[].class)
                    .invoke(null, (Object) new ObjectMapper().convertValue(job.get("arguments"), String[].class)));
            sent += step.size();
            awaitReading(topic, sent);
            Thread.sleep(PAUSE_MILLIS);
        }
        // The last windows may fire only when the partitions have gone idle.
        Thread.sleep(job.get("idleMillis").asLong() + 3 * PAUSE_MILLIS);
    }

    /** A job commits its offsets in a group that is named after its topic. */
    static void awaitReading(String topic, long records) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(4);
        while (ADMIN.listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(place -> place == null ? 0 : place.offset()).sum() < records) {
            if (System.nanoTime() > deadline) throw new TimeoutException("the job does not read " + topic);
            Thread.sleep(100);
        }
    }
}
