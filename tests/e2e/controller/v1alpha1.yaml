# Every field of v1alpha1. Clusters hold objects like these, so never edit this file; add another.
apiVersion: kubehale.dev/v1alpha1
kind: HealthCheck
metadata:
  name: stored
  labels: {kubehale.dev/shard: SHARD}
spec:
  revision: 1.4.0-9f3c2ab
  helmRelease: shop
  targets:
    - {apiVersion: apps/v1, kind: Deployment, name: web}
    - apiVersion: batch/v1
      kind: Job
      selector:
        matchLabels: {app.kubernetes.io/name: stored}
        matchExpressions:
          - {key: tier, operator: In, values: [front, back]}
          - {key: canary, operator: DoesNotExist}
---
apiVersion: kubehale.dev/v1alpha1
kind: ClusterHealthCheck
metadata:
  name: SHARD
  labels: {kubehale.dev/shard: SHARD}
spec:
  revision: 7
  helmRelease: shop
  helmNamespace: stored
  targets:
    - {apiVersion: apps/v1, kind: Deployment, namespace: stored, name: web}
    - {apiVersion: batch/v1, kind: Job, selector: {matchLabels: {app.kubernetes.io/name: stored}}}
