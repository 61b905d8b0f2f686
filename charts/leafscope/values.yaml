image:
  # Required: where you pushed the images. TAG-full is used where TensorFlow is needed.
  repository: ""
  # Required. It may end in a digest, as TAG@sha256:...
  tag: ""
  # The full image's whole name, where that is not REPOSITORY:TAG-full.
  full: ""
  pullPolicy: IfNotPresent
  # Names of Secrets for the registry.
  pullSecrets: []

# The four services have the same first keys. A service starts a thread for each core of its CPU
# limit, and its memory follows its threads, so raise the two limits together. Its upload limit is
# a twentieth of its memory limit: 107 MB for 2Gi.
gateway:
  # Left to the autoscaler while that is on.
  replicas: 2
  # Needs metrics-server. `cpu` is the mean use of a pod that it aims for.
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 6, cpu: 700m}
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {cpu: 2, memory: 2Gi}
  # Calls that may wait in a pod. More are refused with RESOURCE_EXHAUSTED.
  queue: 64
  service:
    # Any other type exposes the gateway, and so needs authentication.
    type: ClusterIP
    annotations: {}
  # Keeps the labelled photos that callers send. It is off until it has a volume or a bucket.
  feedback:
    # Any volume source that every gateway pod can write to, such as a ReadWriteMany claim.
    volume: {}
    # The folder in that volume.
    path: feedback
    # Or a bucket, such as s3://leaves/feedback. Give its keys in gateway.env.
    bucket: ""
    # With a bucket, the NetworkPolicy lets the gateway reach this port of any address.
    bucketPort: 443
    quotaMb: 1000

classification:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 12, cpu: 1200m}
  resources:
    requests: {cpu: 150m, memory: 768Mi}
    limits: {cpu: 2, memory: 2Gi}
  queue: 64
  # tfserving, or litert, which needs neither TF Serving nor the full image.
  runtime: tfserving
  model:
    # Any volume source that holds your bundle, such as {persistentVolumeClaim: {claimName: models}}.
    # Empty serves the shipped model.
    volume: {}
    # The bundle's folder in that volume.
    path: ""
    # The folder is not a bundle but one that `leafscope export --repository` publishes into.
    # TF Serving then takes up each new version with no restart.
    repository: false

# TF Serving runs beside classification in each of its pods, and listens on no network port.
tfserving:
  image: {repository: tensorflow/serving, tag: 2.20.0}
  resources:
    requests: {cpu: 150m, memory: 768Mi}
    limits: {cpu: 2, memory: 3Gi}
  # Added to the classification pods' own. The default image is built only for amd64.
  nodeSelector: {kubernetes.io/arch: amd64}
  # Match it to the CPU limit.
  threads: 2
  batching:
    # At least 11, the batch of an occlusion map.
    maxBatchSize: 16
    timeoutMicros: 1000
    maxEnqueuedBatches: 16

severity:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 6, cpu: 1200m}
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {cpu: 2, memory: 2Gi}
  queue: 64
  # Your own segmenter, as for classification.
  model: {volume: {}, path: ""}
  # Your own leaf finder, likewise.
  finder: {volume: {}, path: ""}
  # The text of your own rule file: --set-file severity.rules=rules.yaml
  rules: ""

augmentation:
  replicas: 1
  autoscaling: {enabled: false, minReplicas: 1, maxReplicas: 4, cpu: 1200m}
  resources:
    requests: {cpu: 25m, memory: 128Mi}
    limits: {cpu: 2, memory: 3Gi}
  queue: 64
  # Your own generator, as for classification.
  model: {volume: {}, path: ""}
  # Runs the full image. Raise the memory request to 1Gi with it.
  styleTransfer: false

# For every pod. Each service may also set these five for itself.
nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}
env: []

# For every pod. On OpenShift, which assigns its own, the user and group are left out.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
podLabels: {}
priorityClassName: ""

# How long a stopping pod goes on taking calls. It must outlast the cluster's DNS cache, which is
# 30 s on most.
drainDelaySeconds: 35
# Node drains take one pod of a service at a time.
podDisruptionBudget: true
# info logs a line for each call.
logLevel: info

auth:
  # A Secret whose `keys` entry has one API key on each line. Every service then checks them.
  apiKeysSecret: ""
  # Something in front of the gateway authenticates callers, so it may be exposed with no keys.
  handledInFront: false

tls:
  # A TLS Secret for the gateway's two ports. For `helm test`, its certificate must also name
  # RELEASE-leafscope-gateway.
  gatewaySecret: ""
  # Callers need a certificate that this Secret's ca.crt has signed.
  requireClientCertificate: false
  # A Secret with tls.crt, tls.key and ca.crt, for mutual TLS between the services. Its certificate
  # must name RELEASE-leafscope-classification, -severity and -augmentation.
  internalSecret: ""
  # The load balancer does TLS, so it may be given API keys with no gatewaySecret.
  handledInFront: false

networkPolicy:
  enabled: true
  # Who may call the gateway, as NetworkPolicy peers. Empty allows every pod in the cluster or,
  # once the gateway is exposed, everyone.
  gatewayFrom: []
  # Who may read metrics.
  metricsFrom:
    - namespaceSelector: {}

ingress:
  enabled: false
  className: ""
  annotations: {}
  host: ""
  # http; grpc, if the annotations tell your controller to speak it; or both, told apart by path,
  # for a controller that agrees the protocol with a gateway that has TLS, as Traefik does.
  port: http
  tlsSecret: ""

grpcRoute:
  enabled: false
  parentRefs: []
  hostnames: []

monitoring:
  # These two need the Prometheus operator.
  serviceMonitor: false
  alerts: false
  # A ConfigMap that Grafana's sidecar picks up.
  dashboard: false
  # Added to the two operator resources, for your Prometheus to select them by.
  labels: {}
  # An OTLP gRPC collector for traces, such as http://collector.tracing:4317.
  otlpEndpoint: ""

# Searches on a GPU pool. They need the KubeRay operator.
search:
  rbac:
    # A Role for `leafscope cluster`, and a ServiceAccount that has it. Whoever may create a RayJob
    # may run any pod in this namespace.
    enabled: false
    # Further users or groups to give it to.
    subjects: []
  # Start one RayJob, from a Job that runs `leafscope cluster submit` under that Role. The keys
  # below are its options.
  enabled: false
  # A RayJob runs once, so change this to start another. Other changes wait for that.
  name: search
  command: [tune, --data, photos, --out, search]
  # By default the full image. For GPUs, give one built with GPU=1.
  image: ""
  workers: 2
  minWorkers: 0
  gpusPerWorker: 1
  cpusPerWorker: 4
  memoryPerWorker: 16Gi
  sharedMemory: 4Gi
  volume: leafscope-data
  nodeSelector: {}
  # Besides nvidia.com/gpu.
  tolerations: []
  envSecrets: []
