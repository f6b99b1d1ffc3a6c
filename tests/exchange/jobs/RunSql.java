import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.regex.*;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.api.*;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Runs an exported script on loopback, and prints each row of its query as JSON, with times in milliseconds. */
public class RunSql {
    public static void main(String[] args) throws Exception {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        for (String key : List.of("rest.address", "rest.bind-address", "jobmanager.bind-host", "taskmanager.host",
                "taskmanager.bind-host"))
            tables.getConfig().set(key, "127.0.0.1");
        TableResult result = null;
        for (String statement : Files.readString(Path.of(args[0])).split("(?m)(?<!^--.{0,999});\n")) {
            Matcher setting = Pattern.compile("(?m)^SET '(.*)' = '(.*)'$").matcher(statement);
            if (setting.find()) tables.getConfig().set(setting.group(1), setting.group(2));
            else result = tables.executeSql(statement);
        }
        ZoneId zone = tables.getConfig().getLocalTimeZone();
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (Iterator<Row> rows = result.collect(); rows.hasNext(); ) {
            Row row = rows.next();
            if (row.getKind() != RowKind.INSERT) throw new IllegalStateException("a result was revised: " + row);
            Map<String, Object> fields = new LinkedHashMap<>();
            for (String name : row.getFieldNames(true)) {
                Object value = row.getField(name);
                fields.put(name, value instanceof LocalDateTime time ? time.atZone(zone).toInstant().toEpochMilli() : value);
            }
            out.println(new ObjectMapper().writeValueAsString(fields));
        }
    }
}
