# Only for a Kotlin client that does not use the default serializer, Moshi's reflection.
# The contract lets answers gain fields, as Go and Java need, so by default each class of an answer
# also extends HashMap. Other serializers cannot use such a class. This makes them plain.
instantiationTypes:
  map: null
