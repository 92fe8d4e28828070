apiVersion: v2
name: kubehale-controller
description: Publishes the health of Kubernetes objects as the conditions of a HealthCheck
version: 0.1.0
appVersion: 0.1.0
# The CRDs are validated by CEL.
kubeVersion: ">=1.25.0-0"
