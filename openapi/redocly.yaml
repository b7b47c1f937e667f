extends:
  - recommended-strict
telemetry: "off"
rules:
  # The project states no licence, so its contract cannot name one.
  info-license: "off"
  info-license-strict: "off"
  # A `oneOf` of one schema is how the contract hides an exact type from OpenAPI Generator.
  no-illogical-composition-keywords: "off"
  no-invalid-media-type-examples: error
  no-invalid-parameter-examples: error
  no-invalid-schema-examples: error
  # A released name that clashes stays, as an alias that nothing refers to.
  no-unused-components: "off"
  operation-description: error
  operation-tag-defined: error
  parameter-description: error
