name: probe
match:
  - {group: test.example, kind: Probe}
  - {group: test.example, kind: Narrow, reads: [spec.do, spec.items.name, 'spec.a\.b', status.phase]}
  - {group: test.example, version: v2, kind: Versioned}
lookups:
  - {group: "", kind: Pod, reads: [status.phase]}
  - {group: "", kind: Secret}
  - {group: "", kind: Node}
  - {group: "", kind: ConfigMap}
