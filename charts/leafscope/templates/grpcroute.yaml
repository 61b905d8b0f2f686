{{- with .Values.grpcRoute }}
{{- if .enabled }}
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata:
  {{- include "leafscope.metadata" (list $ "gateway") | nindent 2 }}
spec:
  parentRefs: {{ .parentRefs | default nil | required "grpcRoute.parentRefs is required" | toJson }}
  hostnames: {{ toJson .hostnames }}
  rules:
    - backendRefs: [{name: {{ include "leafscope.name" (list $ "gateway") }}, port: 50051}]
{{- end }}
{{- end }}
