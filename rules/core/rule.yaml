name: core
version: 0.1.0
# Each kind adds its own fields.
reads: []
match:
  - group: apps
    kind: Deployment
    reads:
      - spec.replicas
      - spec.selector.matchLabels
      - spec.template.spec.containers.image
      - spec.template.spec.initContainers.image
      - status.replicas
      - status.updatedReplicas
      - status.readyReplicas
      - status.availableReplicas
      - status.conditions
  - group: extensions
    kind: Deployment
    reads:
      - spec.replicas
      - spec.selector.matchLabels
      - spec.template.spec.containers.image
      - spec.template.spec.initContainers.image
      - status.replicas
      - status.updatedReplicas
      - status.readyReplicas
      - status.availableReplicas
      - status.conditions
  - group: apps
    kind: ReplicaSet
    reads:
      - spec.replicas
      - spec.selector.matchLabels
      - status.replicas
      - status.readyReplicas
      - status.availableReplicas
      - status.conditions
  - group: extensions
    kind: ReplicaSet
    reads:
      - spec.replicas
      - spec.selector.matchLabels
      - status.replicas
      - status.readyReplicas
      - status.availableReplicas
      - status.conditions
  - group: ""
    kind: ReplicationController
    reads:
      - spec.replicas
      - spec.selector
      - status.replicas
      - status.readyReplicas
      - status.availableReplicas
      - status.conditions
  - group: apps
    kind: StatefulSet
    reads:
      - spec.replicas
      - spec.minReadySeconds
      - spec.selector.matchLabels
      - spec.updateStrategy
      - status.replicas
      - status.updatedReplicas
      - status.readyReplicas
      - status.availableReplicas
      - status.currentReplicas
      - status.currentRevision
      - status.updateRevision
  - group: apps
    kind: DaemonSet
    reads:
      - spec.selector.matchLabels
      - spec.updateStrategy
      - spec.templateGeneration
      - status.desiredNumberScheduled
      - status.currentNumberScheduled
      - status.updatedNumberScheduled
      - status.numberReady
      - status.numberAvailable
  - group: extensions
    kind: DaemonSet
    reads:
      - spec.selector.matchLabels
      - spec.updateStrategy
      - spec.templateGeneration
      - status.desiredNumberScheduled
      - status.currentNumberScheduled
      - status.updatedNumberScheduled
      - status.numberReady
      - status.numberAvailable
  - group: ""
    kind: Pod
    reads:
      - spec.restartPolicy
      - status.phase
      - status.reason
      - status.message
      - status.conditions
      - status.containerStatuses.name
      - status.containerStatuses.ready
      - status.containerStatuses.restartCount
      - status.containerStatuses.state
      - status.containerStatuses.lastState
      - status.initContainerStatuses.name
      - status.initContainerStatuses.ready
      - status.initContainerStatuses.restartCount
      - status.initContainerStatuses.state
      - status.initContainerStatuses.lastState
  - group: batch
    kind: Job
    reads:
      - spec.completions
      - spec.parallelism
      - spec.ttlSecondsAfterFinished
      - spec.selector.matchLabels
      - status.active
      - status.succeeded
      - status.failed
      - status.conditions
  - group: extensions
    kind: Job
    reads:
      - spec.completions
      - spec.parallelism
      - spec.ttlSecondsAfterFinished
      - spec.selector.matchLabels
      - status.active
      - status.succeeded
      - status.failed
      - status.conditions
  - group: batch
    kind: CronJob
    reads: [status.active, status.lastScheduleTime, status.lastSuccessfulTime]
  - group: ""
    kind: PersistentVolumeClaim
    reads: [spec.storageClassName, spec.volumeName, status.phase, status.allocatedResourceStatuses, status.conditions]
  - group: ""
    kind: PersistentVolume
    reads:
      - spec.claimRef.namespace
      - spec.claimRef.name
      - spec.persistentVolumeReclaimPolicy
      - status.phase
      - status.reason
      - status.message
  - group: storage.k8s.io
    kind: VolumeAttachment
    reads: [spec.nodeName, status.attached, status.attachError.message]
  - group: ""
    kind: Service
    reads: [spec.type, spec.externalIPs, status.loadBalancer.ingress]
  - group: networking.k8s.io
    kind: Ingress
    reads: [status.loadBalancer.ingress]
  - group: extensions
    kind: Ingress
    reads: [status.loadBalancer.ingress]
  - group: networking.k8s.io
    kind: ServiceCIDR
    reads: [status.conditions]
  - group: autoscaling
    kind: HorizontalPodAutoscaler
    reads: [status.currentReplicas, status.desiredReplicas, status.conditions]
  - group: policy
    kind: PodDisruptionBudget
    reads:
      - status.currentHealthy
      - status.desiredHealthy
      - status.expectedPods
      - status.disruptionsAllowed
      - status.conditions
  - group: ""
    kind: Namespace
    reads: [status.phase, status.conditions]
  - group: ""
    kind: Node
    reads: [spec.unschedulable, status.conditions]
  - group: ""
    kind: ComponentStatus
    reads: [conditions]
  - group: resource.k8s.io
    kind: ResourceClaim
    reads: [status.allocation, status.devices.conditions]
  - group: apiextensions.k8s.io
    kind: CustomResourceDefinition
    reads: [status.conditions]
  - group: apiregistration.k8s.io
    kind: APIService
    reads: [status.conditions]
  - group: flowcontrol.apiserver.k8s.io
    kind: FlowSchema
    reads: [status.conditions]
  - group: admissionregistration.k8s.io
    kind: ValidatingAdmissionPolicy
    reads: [status.typeChecking.expressionWarnings]
  - group: internal.apiserver.k8s.io
    kind: StorageVersion
    reads: [status.conditions]
  - group: storagemigration.k8s.io
    kind: StorageVersionMigration
    reads: [status.conditions]
  - group: certificates.k8s.io
    kind: CertificateSigningRequest
    reads: [spec.signerName, status.certificate, status.conditions]
  - group: certificates.k8s.io
    kind: PodCertificateRequest
    reads: [spec.signerName, status.certificate, status.conditions]
lookups:
  - group: ""
    kind: Pod
    reads:
      - spec.containers.image
      - spec.initContainers.image
      - status.phase
      - status.reason
      - status.message
      - status.conditions
      - status.containerStatuses.name
      - status.containerStatuses.ready
      - status.containerStatuses.restartCount
      - status.containerStatuses.state
      - status.containerStatuses.lastState
      - status.initContainerStatuses.name
      - status.initContainerStatuses.ready
      - status.initContainerStatuses.restartCount
      - status.initContainerStatuses.state
      - status.initContainerStatuses.lastState
  - group: apps
    kind: ReplicaSet
    reads: [spec.selector.matchLabels, status.availableReplicas]
  - group: batch
    kind: Job
    reads: [status.startTime, status.conditions]
  - group: storage.k8s.io
    kind: StorageClass
    reads: [volumeBindingMode]
