{{- range $service, $_ := include "leafscope.services" . | fromYaml }}
{{- $own := (get $.Values $service).autoscaling }}
{{- if $own.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "leafscope.metadata" (list $ $service) | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "leafscope.name" (list $ $service) }}}
  minReplicas: {{ $own.minReplicas }}
  maxReplicas: {{ $own.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: {{ quote $own.cpu }}}
{{- end }}
{{- end }}
