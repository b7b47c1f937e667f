// With TypeSelector and JsonNullable, this stands for libraries that only Maven has. The client needs
// them only for unions, of which it has none, and in methods that nothing calls.
package io.gsonfire;

public class GsonFireBuilder {
    public com.google.gson.GsonBuilder createGsonBuilder() {
        return new com.google.gson.GsonBuilder();
    }
}
