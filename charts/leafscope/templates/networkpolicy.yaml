{{- if .Values.networkPolicy.enabled }}
{{- $services := include "leafscope.services" . | fromYaml }}
{{- $collector := .Values.monitoring.otlpEndpoint }}
{{- range $service, $port := $services }}
{{- $gateway := eq $service "gateway" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leafscope.metadata" (list $ $service) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "leafscope.selector" (list $ $service) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: grpc}{{ if $gateway }}, {port: http}{{ end }}]
      {{- if not $gateway }}
      from:
        - podSelector:
            matchLabels:
              {{- include "leafscope.selector" (list $ "gateway") | nindent 14 }}
      {{- else if $.Values.networkPolicy.gatewayFrom }}
      {{- $test := dict "podSelector" (dict "matchLabels" (include "leafscope.selector" (list $ "test") | fromYaml)) }}
      from: {{ append $.Values.networkPolicy.gatewayFrom $test | toJson }}
      {{- else if not (include "leafscope.exposed" $) }}
      from: [{namespaceSelector: {}}]
      {{- end }}
    {{- with $.Values.networkPolicy.metricsFrom }}
    - ports: [{port: metrics}]
      from: {{ toJson . }}
    {{- end }}
  {{- if or $gateway $collector }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # OpenShift's DNS pods listen here, and a policy sees the port after address translation.
    - ports: [{port: 5353, protocol: UDP}, {port: 5353, protocol: TCP}]
    {{- with $collector }}
    - ports: [{port: {{ regexFind "[0-9]+$" . }}}]
    {{- end }}
    {{- if and $gateway ($.Values.gateway.feedback).bucket }}
    - ports: [{port: {{ int $.Values.gateway.feedback.bucketPort }}}]
    {{- end }}
    {{- range $behind, $itsPort := $gateway | ternary (omit $services "gateway") dict }}
    - ports: [{port: {{ $itsPort }}}]
      to:
        - podSelector:
            matchLabels:
              {{- include "leafscope.selector" (list $ $behind) | nindent 14 }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- if and .Values.networkPolicy.enabled (or .Values.search.enabled .Values.search.rbac.enabled) }}
---
# TensorFlow's ports between Ray workers have no authentication.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leafscope.metadata" (list . "search") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: leafscope-search, ray.io/node-type: worker}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/part-of: leafscope-search}
{{- end }}
