# The one definition of the RayJob. `leafscope cluster submit` replaces each placeholder with a JSON
# value. The chart runs that command too.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: ${name}
  labels: &labels
    app.kubernetes.io/part-of: leafscope-search
spec:
  entrypoint: ${entrypoint}
  # The Ray cluster goes when the job ends. The RayJob and its submitter's log stay.
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 60
  submitterPodTemplate:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      imagePullSecrets: ${pullSecrets}
      securityContext: &podSecurity
        <<: ${user}
        runAsNonRoot: true
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: submitter
          image: ${image}
          securityContext: &security
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
  rayClusterSpec:
    rayVersion: "2.61.0"
    authOptions: {mode: token}
    enableInTreeAutoscaling: true
    autoscalerOptions:
      version: v2
      idleTimeoutSeconds: 300
      securityContext: *security
    headGroupSpec:
      # The head runs the command itself, and no trial or worker.
      rayStartParams: {num-cpus: "0", disable-usage-stats: "true"}
      template:
        metadata:
          labels: *labels
          annotations: {leafscope/ray-bootstrap-config: "{}"}
        spec:
          imagePullSecrets: ${pullSecrets}
          securityContext: *podSecurity
          containers:
            - name: ray-head
              image: ${image}
              workingDir: /data
              # Even with usage statistics off, a head reports that they are off, and asks the
              # clouds' metadata services where it runs. The empty URL stops the first, and a
              # ~/ray_bootstrap_config.yaml the second.
              env:
                - {name: RAY_USAGE_STATS_REPORT_URL, value: ""}
                - {name: HOME, value: /tmp}
              envFrom: ${envFrom}
              securityContext: *security
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {memory: 8Gi}
              volumeMounts:
                - &dataMount {name: data, mountPath: /data}
                - &sharedMemoryMount {name: shared-memory, mountPath: /dev/shm}
                - name: bootstrap-config
                  mountPath: /tmp/ray_bootstrap_config.yaml
                  subPath: config.yaml
                  readOnly: true
          volumes:
            - &data
              name: data
              persistentVolumeClaim: {claimName: ${volume}}
            - &sharedMemory
              name: shared-memory
              emptyDir: {medium: Memory, sizeLimit: ${sharedMemory}}
            - name: bootstrap-config
              downwardAPI:
                items:
                  - path: config.yaml
                    fieldRef: {fieldPath: "metadata.annotations['leafscope/ray-bootstrap-config']"}
    workerGroupSpecs:
      - groupName: workers
        replicas: ${firstWorkers}
        minReplicas: ${minWorkers}
        maxReplicas: ${workers}
        # Ray would take more than /dev/shm holds, and fall back to the disk.
        rayStartParams: {object-store-memory: "500000000"}
        template:
          metadata: {labels: *labels}
          spec:
            imagePullSecrets: ${pullSecrets}
            securityContext: *podSecurity
            nodeSelector: ${nodeSelector}
            tolerations: ${tolerations}
            containers:
              - name: ray-worker
                image: ${image}
                workingDir: /data
                envFrom: ${envFrom}
                securityContext: *security
                resources: {requests: ${resources}, limits: ${resources}}
                volumeMounts: [*dataMount, *sharedMemoryMount]
            volumes: [*data, *sharedMemory]
