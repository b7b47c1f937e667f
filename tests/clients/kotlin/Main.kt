// `echo FILE` decodes each sample and encodes it again. Like Moshi, it calls a model's constructor,
// refuses a null that the type forbids, and leaves nulls out when it writes.

import com.google.gson.Gson
import com.google.gson.JsonElement
import com.google.gson.JsonParser
import com.squareup.moshi.Json
import java.io.File
import java.lang.reflect.Field
import java.time.OffsetDateTime
import kotlin.reflect.KMutableProperty
import kotlin.reflect.KType
import kotlin.reflect.full.createType
import kotlin.reflect.full.memberProperties
import kotlin.reflect.full.primaryConstructor
import kotlin.reflect.jvm.jvmErasure

val Field.jsonName: String? get() = getAnnotation(Json::class.java)?.name

fun decode(json: JsonElement?, type: KType): Any? {
    if (json == null || json.isJsonNull) {
        require(type.isMarkedNullable) { "null is no $type" }
        return null
    }
    val kind = type.jvmErasure
    return when {
        kind == List::class -> json.asJsonArray.map { decode(it, type.arguments[0].type!!) }
        kind == OffsetDateTime::class -> OffsetDateTime.parse(json.asString)
        kind.java.isEnum -> kind.java.fields.single { it.jsonName == json.asString }.get(null)
        kind.isData -> {
            // A model is also a HashMap. Moshi would take any settable part of that for a field.
            require(kind.memberProperties.none { it is KMutableProperty<*> }) { "$type has more" }
            val constructor = kind.primaryConstructor!!
            constructor.callBy(constructor.parameters.associateWith {
                decode(json.asJsonObject[kind.java.getDeclaredField(it.name!!).jsonName], it.type)
            })
        }
        else -> Gson().fromJson(json, kind.javaObjectType)
    }
}

fun encode(value: Any?): Any? = when {
    value is List<*> -> value.map(::encode)
    // The client's own adapters write these as text.
    value is Enum<*> || value is OffsetDateTime || value is java.math.BigDecimal -> value.toString()
    value != null && value::class.isData -> value.javaClass.declaredFields.associate {
        it.jsonName to encode(it.apply { isAccessible = true }.get(value))
    }
    else -> value
}

fun main(arguments: Array<String>) {
    for (sample in JsonParser.parseString(File(arguments[1]).readText()).asJsonArray) {
        val name = sample.asJsonObject["model"].asString
        val type = Class.forName("org.openapitools.client.models.$name").kotlin.createType()
        println(Gson().toJson(encode(decode(sample.asJsonObject["value"], type))))
    }
}
