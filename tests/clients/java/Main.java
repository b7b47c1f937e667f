// `echo FILE` decodes each sample and encodes it again, with the client's own Gson.

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openapitools.client.JSON;

class Main {
    public static void main(String[] arguments) throws Exception {
        String text = Files.readString(Path.of(arguments[1]));
        for (JsonElement sample : JsonParser.parseString(text).getAsJsonArray()) {
            String name = sample.getAsJsonObject().get("model").getAsString();
            Class<?> type = Class.forName("org.openapitools.client.model." + name);
            Object model = JSON.deserialize(sample.getAsJsonObject().get("value").toString(), type);
            System.out.println(JSON.serialize(model));
        }
    }
}
