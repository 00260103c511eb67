import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.configuration.connectors.ConnectorPortRegister;
import org.neo4j.configuration.connectors.ConnectorType;
import org.neo4j.configuration.helpers.SocketAddress;
import org.neo4j.dbms.api.DatabaseManagementService;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.io.ByteUnit;
import org.neo4j.kernel.internal.GraphDatabaseAPI;

/**
 * Serves Neo4j on 127.0.0.1 until it is stopped. Arguments: a folder, and a port (0 for any).
 * Once it accepts connections, FOLDER/uri and FOLDER/password say how to reach it.
 */
public class LocalNeo4j {
  private static final String HOST = "127.0.0.1";

  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]).toAbsolutePath();
    SocketAddress address = new SocketAddress(HOST, Integer.parseInt(arguments[1]));
    DatabaseManagementService service =
        new DatabaseManagementServiceBuilder(folder)
            .setConfig(BoltConnector.enabled, true)
            .setConfig(BoltConnector.listen_address, address)
            // Bolt also speaks WebSocket, so without a password any web page could query it.
            .setConfig(GraphDatabaseSettings.auth_enabled, true)
            .setConfig(GraphDatabaseSettings.udc_enabled, false)
            .setConfig(GraphDatabaseSettings.pagecache_memory, ByteUnit.mebiBytes(32))
            .setConfig(GraphDatabaseSettings.preallocate_logical_logs, false)
            .build();
    Runtime.getRuntime().addShutdownHook(new Thread(service::shutdown));

    Path password = folder.resolve("password");
    if (Files.notExists(password)) {
      String secret = UUID.randomUUID().toString();
      service
          .database(GraphDatabaseSettings.SYSTEM_DATABASE_NAME)
          .executeTransactionally(
              "ALTER USER neo4j SET PASSWORD $secret CHANGE NOT REQUIRED", Map.of("secret", secret));
      Files.writeString(password, secret);
    }

    String uri = "bolt://" + HOST + ":" + boundPort(service);
    Files.writeString(folder.resolve("uri"), uri);
    System.out.println("Neo4j is ready. To use it, in another terminal:");
    System.out.println("  export FORSETIML_NEO4J_URI=" + uri);
    System.out.println("  export FORSETIML_NEO4J_PASSWORD=\"$(cat '" + password + "')\"");
    System.out.println("  forsetiml graph load");
    new CountDownLatch(1).await();
  }

  private static int boundPort(DatabaseManagementService service) {
    var database = (GraphDatabaseAPI) service.database(GraphDatabaseSettings.DEFAULT_DATABASE_NAME);
    return database
        .getDependencyResolver()
        .resolveDependency(ConnectorPortRegister.class)
        .getLocalAddress(ConnectorType.BOLT)
        .getPort();
  }
}
