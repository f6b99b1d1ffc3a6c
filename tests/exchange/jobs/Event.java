import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.*;

/** A record of the topic, as a user's job would have it. It has its time in several forms. */
public class Event {
    static final ObjectMapper JSON = new ObjectMapper();

    public String key, till, iso, local;
    public long id, ms, micros, at;
    public double seconds;
    public boolean ok;

    public static Event parse(byte[] json) {
        try {
            return json == null ? null : JSON.readValue(json, Event.class);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static void print(String key, Long start, Long end, long count) {
        System.out.println(JSON.createObjectNode().put("key", key).put("start", start).put("end", end).put("count", count));
    }
}
