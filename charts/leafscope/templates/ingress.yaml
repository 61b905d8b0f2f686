{{- with .Values.ingress }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "leafscope.metadata" (list $ "gateway") | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls: [{secretName: {{ quote .tlsSecret }}, hosts: [{{ quote .host }}]}]
  {{- end }}
  rules:
    - host: {{ required "ingress.host is required" .host | quote }}
      http:
        paths:
          {{- $paths := dict "/" .port }}
          {{- if eq .port "both" }}
          {{- /* A gRPC path begins with its package: ours, or that of health and reflection. */}}
          {{- $paths = dict "/" "http" "/leafscope.v1." "grpc" "/grpc." "grpc" }}
          {{- end }}
          {{- range $path, $port := $paths }}
          - path: {{ $path }}
            pathType: {{ eq $path "/" | ternary "Prefix" "ImplementationSpecific" }}
            backend:
              service:
                name: {{ include "leafscope.name" (list $ "gateway") }}
                port: {name: {{ $port }}}
          {{- end }}
{{- end }}
{{- end }}
