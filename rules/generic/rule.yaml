name: generic
version: 0.1.0
match: [{group: "*", kind: "*"}]
reads: [spec.instances, spec.replicas, status]
