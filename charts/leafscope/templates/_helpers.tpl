{{/* Templates that take a service are called with a list: the root context, and its name. */}}

{{- define "leafscope.services" -}}
gateway: 50051
classification: 50052
severity: 50053
augmentation: 50054
{{- end }}

{{- define "leafscope.name" -}}
{{ (first .).Release.Name }}-leafscope-{{ last . }}
{{- end }}

{{- define "leafscope.selector" -}}
app.kubernetes.io/name: leafscope
app.kubernetes.io/instance: {{ (first .).Release.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "leafscope.metadata" -}}
{{- $root := first . -}}
name: {{ include "leafscope.name" . }}
namespace: {{ $root.Release.Namespace }}
labels:
  {{- include "leafscope.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ $root.Chart.Name }}-{{ $root.Chart.Version }}
{{- end }}

{{- define "leafscope.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag }}
{{- end }}

{{- define "leafscope.fullImage" -}}
{{- if and (contains "@" (toString .Values.image.tag)) (not .Values.image.full) }}
{{- fail "image.tag has a digest, so give the full image's own as image.full" }}
{{- end -}}
{{ .Values.image.full | default (printf "%s-full" (include "leafscope.image" .)) }}
{{- end }}

{{- define "leafscope.exposed" -}}
{{ if or .Values.ingress.enabled .Values.grpcRoute.enabled (ne .Values.gateway.service.type "ClusterIP") }}true{{ end }}
{{- end }}

{{- define "leafscope.openshift" -}}
{{ if .Capabilities.APIVersions.Has "security.openshift.io/v1" }}true{{ end }}
{{- end }}

{{- define "leafscope.podSecurity" -}}
# Its variables would be taken for settings in a release named leafscope.
enableServiceLinks: false
{{- if include "leafscope.openshift" . }}
securityContext: {{ omit .Values.podSecurityContext "runAsUser" "runAsGroup" | toJson }}
{{- else }}
securityContext: {{ toJson .Values.podSecurityContext }}
{{- end }}
{{- with .Values.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "leafscope.containerSecurity" -}}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* The labels that Prometheus gives this release's pods. */}}
{{- define "leafscope.series" -}}
namespace="{{ .Release.Namespace }}", job="{{ include "leafscope.name" (list . "metrics") }}"
{{- end }}
