image:
  # No image is published. Build controller/Dockerfile, and push it where your cluster can pull it.
  repository: kubehale-controller
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# For each shard. One replica leads, and the others stand by.
replicas: 2

# Each name gets a Deployment that serves the checks labelled kubehale.dev/shard=NAME.
# One more serves all other checks.
shards: []

# The content of kubehale.yaml. A change needs no restart.
config: {}

# A kubernetes.io/dockerconfigjson Secret, for rules in a private registry.
registrySecret: ""

rbac:
  # Lets the controller judge Helm releases. Helm keeps them in Secrets, so it may then read ALL Secrets.
  helmReleases: false
  # Lets those who may view or edit a namespace do the same with its HealthChecks.
  aggregate: true
  # The kinds that checks may name and rules may look up. Each gets get, list and watch.
  read:
    - {apiGroups: [""], resources: [namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, services]}
    - {apiGroups: [apps], resources: [daemonsets, deployments, replicasets, statefulsets]}
    - {apiGroups: [batch], resources: [cronjobs, jobs]}
    - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers]}
    - {apiGroups: [networking.k8s.io], resources: [ingresses]}
    - {apiGroups: [policy], resources: [poddisruptionbudgets]}
    - {apiGroups: [storage.k8s.io], resources: [storageclasses]}
  # More of the same, such as {apiGroups: [cert-manager.io], resources: [certificates]}.
  extraRead: []

logLevel: info
port: 8080

resources:
  requests: {cpu: 100m, memory: 128Mi}

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
