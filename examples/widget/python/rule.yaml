name: acme-widget
version: 1.0.0
match:
  - {group: acme.example, kind: Widget}
reads: [spec.replicas, status.readyReplicas, status.conditions]
lookups:
  - {group: "", kind: Pod, reads: [status.phase, status.message]}
