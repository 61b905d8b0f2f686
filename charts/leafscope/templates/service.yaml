{{- range $service, $port := include "leafscope.services" . | fromYaml }}
{{- $this := list $ $service }}
{{- $gateway := eq $service "gateway" }}
{{- $secure := $gateway | ternary $.Values.tls.gatewaySecret $.Values.tls.internalSecret }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "leafscope.metadata" $this | nindent 2 }}
  {{- with and $gateway $.Values.gateway.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- if $gateway }}
  type: {{ $.Values.gateway.service.type }}
  {{- else }}
  # Headless, so that the gateway sees every replica and balances each call.
  clusterIP: None
  {{- end }}
  selector:
    {{- include "leafscope.selector" $this | nindent 4 }}
  ports:
    - name: grpc
      port: {{ $port }}
      targetPort: grpc
      {{- if not $secure }}
      appProtocol: kubernetes.io/h2c
      {{- end }}
    {{- if $gateway }}
    - {name: http, port: 50080, targetPort: http}
    {{- end }}
{{- end }}
---
# Apart from the gateway's Service, so that exposing that never exposes metrics.
apiVersion: v1
kind: Service
metadata:
  {{- include "leafscope.metadata" (list . "metrics") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/instance: {{ .Release.Name }}
    app.kubernetes.io/part-of: leafscope
  ports:
    - {name: metrics, port: 9090, targetPort: metrics}
