// The two annotations that the models take from Moshi, which only Maven has.
package com.squareup.moshi

@Target(AnnotationTarget.FIELD)
annotation class Json(val name: String)

annotation class JsonClass(val generateAdapter: Boolean)
