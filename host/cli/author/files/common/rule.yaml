name: {{name}}
version: 0.1.0
match:
  - {group: "{{group}}", kind: "{{kind}}"}
# The rule is shown only these fields, beside apiVersion, kind and metadata.
reads: [status.conditions]
