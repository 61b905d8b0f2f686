{{/* The options of `leafscope cluster submit`, which checks them and makes the RayJob. */}}
{{- define "leafscope.submitOptions" -}}
{{- with .Values.search }}
name: [{{ include "leafscope.name" (list $ .name) }}]
owner: [{{ include "leafscope.name" (list $ .name) }}-owner]
image: [{{ .image | default (include "leafscope.fullImage" $) | quote }}]
workers: [{{ .workers }}]
min-workers: [{{ .minWorkers }}]
gpus-per-worker: [{{ .gpusPerWorker }}]
cpus-per-worker: [{{ .cpusPerWorker }}]
memory-per-worker: [{{ .memoryPerWorker }}]
shared-memory: [{{ .sharedMemory }}]
volume: [{{ quote .volume }}]
node-selector: [{{ range $key, $value := .nodeSelector }}{{ print $key "=" $value | quote }}, {{ end }}]
toleration: [{{ range .tolerations }}{{ toJson . | quote }}, {{ end }}]
env-secret: {{ toJson .envSecrets }}
pull-secret: {{ toJson $.Values.image.pullSecrets }}
{{- end }}
{{- end }}

{{- if .Values.search.enabled }}
{{- $options := include "leafscope.submitOptions" . | fromYaml }}
{{- $name := first $options.name }}
{{- if gt (len $name) 47 }}
{{- fail (printf "%s is over the 47 characters of a RayJob's name; shorten search.name" $name) }}
{{- end }}
{{- $pod := include "leafscope.submitPod" (list . $options) }}
{{- $metadata := include "leafscope.metadata" (list . "search") | fromYaml }}
# It owns the RayJob, which Kubernetes therefore deletes when the search is renamed or uninstalled.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- set $metadata "name" (print $name "-owner") | toYaml | nindent 2 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- /* A Job's pod cannot be changed, so other values make another Job. It keeps the RayJob. */}}
  {{- set $metadata "name" (printf "%s-%s" $name (sha256sum $pod | trunc 8)) | toYaml | nindent 2 }}
spec:
  template:
    metadata:
      labels:
        {{- include "leafscope.selector" (list . "search") | nindent 8 }}
    spec:
      {{- $pod | nindent 6 }}
{{- end }}

{{/* The pod that submits the RayJob. It is tried again while an earlier one still has the name. */}}
{{- define "leafscope.submitPod" -}}
{{- $root := first . }}{{ $options := last . -}}
restartPolicy: Never
serviceAccountName: {{ include "leafscope.name" (list $root "search") }}
{{ include "leafscope.podSecurity" $root }}
nodeSelector: {{ toJson $root.Values.nodeSelector }}
tolerations: {{ toJson $root.Values.tolerations }}
containers:
  - name: submit
    image: {{ first $options.image | quote }}
    {{- include "leafscope.containerSecurity" $root | nindent 4 }}
    terminationMessagePolicy: FallbackToLogsOnError
    args:
      - cluster
      - submit
      {{- if include "leafscope.openshift" $root }}
      - --openshift
      {{- end }}
      {{- range $option, $values := $options }}
      {{- range $values }}
      - {{ print "--" $option "=" . | quote }}
      {{- end }}
      {{- end }}
      - --
      {{- range $root.Values.search.command }}
      - {{ quote . }}
      {{- end }}
    resources:
      requests: {cpu: 25m, memory: 256Mi}
      limits: {memory: 1Gi}
    volumeMounts: [{name: tmp, mountPath: /tmp}]
volumes: [{name: tmp, emptyDir: {}}]
{{- end }}
