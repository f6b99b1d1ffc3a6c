import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;

/**
 * Runs scripts on Flink, one after another in one process. Each ends in a query with three columns.
 * For each script it writes the rows to SCRIPT.rows, and the milliseconds that the job ran to SCRIPT.ms.
 */
public class FlinkJob {
    public static void main(String[] scripts) throws Exception {
        for (String script : scripts) {
            Configuration settings = new Configuration();
            settings.setString("parallelism.default", "2");
            settings.setString("pipeline.object-reuse", "true");
            settings.setString("state.backend.type", "hashmap");
            settings.setString("table.local-time-zone", "UTC");
            settings.setString("taskmanager.memory.managed.size", "1g");
            for (String address : new String[] {"rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host"})
                settings.setString(address, "127.0.0.1");
            TableEnvironment flink = TableEnvironment.create(settings);
            TableResult result = null;
            for (String statement : Files.readString(Path.of(script)).strip().split(";"))
                result = flink.executeSql(statement);
            // The cluster has started by now, and the query is planned.
            long start = System.nanoTime();
            StringBuilder rows = new StringBuilder();
            for (var each = result.collect(); each.hasNext();) {
                Row row = each.next();
                long end = ((java.time.LocalDateTime) row.getField(0)).toEpochSecond(java.time.ZoneOffset.UTC);
                rows.append(end).append(' ').append(row.getField(1)).append(' ').append(row.getField(2)).append('\n');
            }
            Files.writeString(Path.of(script + ".ms"), Long.toString((System.nanoTime() - start) / 1_000_000));
            Files.writeString(Path.of(script + ".rows"), rows);
        }
        System.exit(0);
    }
}
