# The same application after a bad upgrade, with the objects that explain it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-web
  namespace: shop
  uid: 0c6f1d52-deployment
  generation: 3
  annotations: {deployment.kubernetes.io/revision: "2"}
spec:
  replicas: 1
  selector: {matchLabels: {app: shop-web}}
  template:
    metadata: {labels: {app: shop-web}}
    spec: {containers: [{name: web, image: "registry.example/shop:2.0"}]}
status:
  observedGeneration: 3
  replicas: 1
  updatedReplicas: 1
  unavailableReplicas: 1
  conditions:
    - {type: Available, status: "False", reason: MinimumReplicasUnavailable}
    - {type: Progressing, status: "True", reason: ReplicaSetUpdated}
---
apiVersion: v1
kind: Pod
metadata:
  name: shop-web-7d9c-x2k4f
  namespace: shop
  labels: {app: shop-web, pod-template-hash: 7d9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: shop-web-7d9c, uid: 5b1e77a0-replicaset, controller: true}]
spec: {containers: [{name: web, image: "registry.example/shop:2.0"}]}
status:
  phase: Running
  conditions: [{type: Ready, status: "False"}]
  containerStatuses:
    - name: web
      ready: false
      restartCount: 4
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 137, reason: OOMKilled}}
---
# Its spec has changed, and the Ready condition is still the old one's.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: shop-tls, namespace: shop, generation: 2}
spec: {secretName: shop-tls, dnsNames: [shop.example, www.shop.example], issuerRef: {name: shop}}
status:
  conditions:
    - {type: Ready, status: "True", reason: Ready, message: Certificate is up to date and has not expired, observedGeneration: 1}
