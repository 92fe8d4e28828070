name: {{name}}
version: 0.1.0
match:
  - {group: "{{group}}", kind: "{{kind}}"}
