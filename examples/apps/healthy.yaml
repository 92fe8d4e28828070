# A small application as `kubectl get -o yaml` shows it, cut to the fields that matter.
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop-web, namespace: shop, generation: 2}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop-web}}
  template:
    metadata: {labels: {app: shop-web}}
    spec: {containers: [{name: web, image: "registry.example/shop:1.0"}]}
status:
  observedGeneration: 2
  replicas: 2
  updatedReplicas: 2
  readyReplicas: 2
  availableReplicas: 2
  conditions:
    - {type: Available, status: "True", reason: MinimumReplicasAvailable}
    - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
---
apiVersion: batch/v1
kind: Job
metadata: {name: shop-migrate, namespace: shop}
status:
  succeeded: 1
  conditions: [{type: Complete, status: "True"}]
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: shop-tls, namespace: shop, generation: 1}
spec: {secretName: shop-tls, dnsNames: [shop.example], issuerRef: {name: shop}}
status:
  conditions:
    - {type: Ready, status: "True", reason: Ready, message: Certificate is up to date and has not expired, observedGeneration: 1}
