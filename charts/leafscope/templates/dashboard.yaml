{{- if .Values.monitoring.dashboard }}
{{- $series := include "leafscope.series" . | replace "\"" "\\\"" }}
{{- $dashboard := .Files.Get "files/dashboard.json" | replace "$selector" $series | fromJson }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leafscope.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  {{ .Release.Namespace }}-{{ .Release.Name }}-leafscope.json: {{ set $dashboard "title" (printf "Leafscope %s/%s" .Release.Namespace .Release.Name) | toJson | quote }}
{{- end }}
