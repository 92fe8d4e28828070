apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterhealthchecks.kubehale.dev
spec:
  group: kubehale.dev
  scope: Cluster
  names: {kind: ClusterHealthCheck, plural: clusterhealthchecks, shortNames: [chc]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Healthy, type: string, jsonPath: '.status.conditions[?(@.type=="Healthy")].status'}
        - {name: Progressing, type: string, jsonPath: '.status.conditions[?(@.type=="Progressing")].status'}
        - {name: Passing, type: integer, jsonPath: .status.passing}
        - {name: Total, type: integer, jsonPath: .status.total}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      schema:
        openAPIV3Schema:
          description: Shows the health of objects anywhere in the cluster as conditions.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - rule: has(self.helmRelease) || (has(self.targets) && size(self.targets) > 0)
                  message: give targets or a helmRelease
                - rule: has(self.helmRelease) == has(self.helmNamespace)
                  message: give helmRelease and helmNamespace together
              properties:
                targets:
                  description: The objects to judge. They need not exist yet.
                  type: array
                  x-kubernetes-list-type: atomic
                  maxItems: 1000
                  items:
                    type: object
                    required: [apiVersion, kind]
                    x-kubernetes-validations:
                      - rule: has(self.name) != has(self.selector)
                        message: give either a name or a selector
                    properties:
                      apiVersion: {type: string, minLength: 1, maxLength: 317}
                      kind: {type: string, minLength: 1, maxLength: 63}
                      namespace:
                        description: Without one, a selector looks in all namespaces.
                        type: string
                        maxLength: 63
                        pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$'
                      name: {type: string, minLength: 1, maxLength: 253}
                      selector:
                        description: A label selector, which must match at least one object. An empty one matches all.
                        type: object
                        x-kubernetes-map-type: atomic
                        properties:
                          matchLabels:
                            type: object
                            maxProperties: 64
                            additionalProperties: {type: string, maxLength: 63, pattern: '^[-\w.]*$'}
                          matchExpressions:
                            type: array
                            x-kubernetes-list-type: atomic
                            maxItems: 64
                            items:
                              type: object
                              required: [key, operator]
                              x-kubernetes-validations:
                                - rule: (has(self.values) && size(self.values) > 0) == (self.operator == 'In' || self.operator == 'NotIn')
                                  message: give values with In and NotIn, and with no other operator
                              properties:
                                key: {type: string, maxLength: 317, pattern: '^[-\w./]+$'}
                                operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                                values:
                                  type: array
                                  x-kubernetes-list-type: atomic
                                  maxItems: 256
                                  items: {type: string, maxLength: 63, pattern: '^[-\w.]*$'}
                helmRelease:
                  description: A Helm release. The objects of its latest revision are judged.
                  type: string
                  minLength: 1
                  maxLength: 53
                helmNamespace:
                  description: The namespace of the release.
                  type: string
                  maxLength: 63
                  pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                revision:
                  description: Any text or number. Change it with each deploy, so that the last verdict no longer counts.
                  x-kubernetes-int-or-string: true
            status:
              type: object
              default: {observedGeneration: -1}
              properties:
                observedGeneration:
                  description: The generation that was judged; -1 before the first.
                  type: integer
                  format: int64
                conditions:
                  description: Ready, Healthy, Progressing, Installed and Stalled.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  maxItems: 32
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: {type: string, minLength: 1, maxLength: 316}
                      status: {type: string, enum: ["True", "False", Unknown]}
                      reason: {type: string, maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'}
                      message: {type: string, maxLength: 32768}
                      observedGeneration: {type: integer, format: int64, minimum: 0}
                      lastTransitionTime: {type: string, format: date-time}
                total: {description: How many objects were judged or found missing., type: integer, format: int32, minimum: 0}
                passing: {description: How many of them pass., type: integer, format: int32, minimum: 0}
                counts:
                  description: How many have each status.
                  type: object
                  additionalProperties: {type: integer, format: int32, minimum: 0}
                worst:
                  description: The worst of the objects that are not healthy.
                  type: array
                  x-kubernetes-list-type: atomic
                  maxItems: 10
                  items:
                    type: object
                    properties:
                      apiVersion: {type: string}
                      kind: {type: string}
                      namespace: {type: string}
                      name: {type: string}
                      status: {type: string}
                      passes: {type: boolean}
                      reason: {type: string}
                      message: {type: string}
                      cause: {type: string}
                warnings:
                  description: What the controller could not read or did not trust, and judged without.
                  type: array
                  x-kubernetes-list-type: atomic
                  maxItems: 10
                  items: {type: string}
