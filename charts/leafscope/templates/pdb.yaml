{{- if .Values.podDisruptionBudget }}
{{- range $service, $_ := include "leafscope.services" . | fromYaml }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "leafscope.metadata" (list $ $service) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "leafscope.selector" (list $ $service) | nindent 6 }}
{{- end }}
{{- end }}
