// Runs OpenAPI Generator once for each argument, whose words are parted by tabs. One JVM takes a third
// of the time of eight, and the generator's own `batch` command hides its warnings.

import org.openapitools.codegen.OpenAPIGenerator;
import org.openapitools.codegen.config.GlobalSettings;

class ManyCommands {
    public static void main(String[] commands) {
        for (String command : commands) {
            GlobalSettings.reset();
            OpenAPIGenerator.main(command.split("\t"));
        }
    }
}
