name: generic
version: 0.1.0
match: [{group: "*", kind: "*"}]
reads: [spec.replicas, status]
