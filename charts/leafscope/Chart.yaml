apiVersion: v2
name: leafscope
description: Crop, disease, lesioned share and stage from a photo of a leaf.
type: application
version: 0.2.0
appVersion: 0.2.0
# For sidecar containers and the preStop sleep.
kubeVersion: ">=1.30.0-0"
