{{- range $service, $port := include "leafscope.services" . | fromYaml }}
{{- $this := list $ $service }}
{{- $own := get $.Values $service }}
{{- $tfserving := eq ($own.runtime | default "") "tfserving" }}
{{- $volumes := include "leafscope.volumes" $this | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "leafscope.metadata" $this | nindent 2 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- else }}
  {{- /* Taking the field from a running Deployment would drop it to one replica. */}}
  {{- with lookup "apps/v1" "Deployment" $.Release.Namespace (include "leafscope.name" $this) }}
  replicas: {{ .spec.replicas }}
  {{- end }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "leafscope.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "leafscope.selector" $this | nindent 8 }}
        app.kubernetes.io/part-of: leafscope
        {{- with $.Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        kubectl.kubernetes.io/default-container: {{ $service }}
        checksum/config: {{ list $own.rules (and $tfserving $.Values.tfserving) | toJson | sha256sum }}
        {{- with $own.podAnnotations | default $.Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      {{- include "leafscope.podSecurity" $ | nindent 6 }}
      # The delay, and then 20 s for calls in progress and 10 s to exit.
      terminationGracePeriodSeconds: {{ add $.Values.drainDelaySeconds 30 }}
      {{- $nodes := $own.nodeSelector | default $.Values.nodeSelector }}
      {{- with merge (dict) $nodes (and $tfserving $.Values.tfserving.nodeSelector | default dict) }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- range $key := list "tolerations" "affinity" }}
      {{- with get $own $key | default (get $.Values $key) }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "leafscope.selector" $this | nindent 14 }}
        {{- end }}
      {{- if $tfserving }}
      {{- include "leafscope.tfserving" $ | nindent 6 }}
      {{- end }}
      containers:
        - name: {{ $service }}
          image: {{ if or $tfserving $own.styleTransfer }}{{ include "leafscope.fullImage" $ }}{{ else }}{{ include "leafscope.image" $ }}{{ end }}
          {{- include "leafscope.containerSecurity" $ | nindent 10 }}
          args: [serve, {{ $service }}]
          terminationMessagePolicy: FallbackToLogsOnError
          env:
            {{- range $name, $value := include "leafscope.settings" $this | fromYaml }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
            {{- with $own.env | default $.Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: {{ $port }}}
            - {name: metrics, containerPort: 9090}
            {{- if eq $service "gateway" }}
            - {name: http, containerPort: 50080}
            {{- end }}
          # The kubelet's gRPC probe speaks no TLS, so probes go to the port that takes no photos.
          startupProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 10
            failureThreshold: 6
          lifecycle:
            preStop:
              sleep: {seconds: {{ $.Values.drainDelaySeconds }}}
          resources: {{ toJson $own.resources }}
          volumeMounts:
            {{- range $name, $source := $volumes }}
            - name: {{ $name }}
              mountPath: {{ eq $name "tmp" | ternary "/tmp" (printf "/mnt/%s" $name) }}
              readOnly: {{ not (or (hasKey $source "emptyDir") (eq $name "feedback")) }}
            {{- end }}
      volumes:
        {{- range $name, $source := $volumes }}
        - {{ merge (dict "name" $name) $source | toJson }}
        {{- end }}
{{- end }}
