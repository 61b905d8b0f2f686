{{- $v := .Values }}
{{- if not (and $v.image.repository (toString $v.image.tag)) }}
{{- fail "set image.repository and image.tag; to keep a release's values, give `helm upgrade` --reset-then-reuse-values" }}
{{- end }}
{{- if gt (len .Release.Name) 38 }}
{{- fail "the release's name must have at most 38 characters, for its Services' names to fit" }}
{{- end }}
{{- if and (include "leafscope.exposed" .) (not (or $v.auth.apiKeysSecret $v.tls.requireClientCertificate $v.auth.handledInFront)) }}
{{- fail "the gateway would be exposed with no authentication: set auth.apiKeysSecret or tls.requireClientCertificate, or auth.handledInFront=true if something in front of it authenticates" }}
{{- end }}
{{- if and (or $v.ingress.enabled $v.grpcRoute.enabled) (not (or $v.auth.apiKeysSecret $v.auth.handledInFront)) }}
{{- fail "an Ingress or a Gateway ends the caller's TLS, so the gateway would see only the proxy's certificate: set auth.apiKeysSecret, or auth.handledInFront=true" }}
{{- end }}
{{- if and $v.auth.apiKeysSecret (ne $v.gateway.service.type "ClusterIP") (not (or $v.tls.gatewaySecret $v.tls.handledInFront)) }}
{{- fail "API keys would leave the cluster in plain text: set tls.gatewaySecret, or tls.handledInFront=true if the load balancer does TLS" }}
{{- end }}
{{- if and $v.severity.rules (not (contains "format_version" $v.severity.rules)) }}
{{- fail "severity.rules is the text of a rule file; give it with --set-file" }}
{{- end }}
{{- if and $v.tls.requireClientCertificate (not $v.tls.gatewaySecret) }}
{{- fail "tls.requireClientCertificate needs tls.gatewaySecret" }}
{{- end }}
{{- if and $v.tls.requireClientCertificate (not (or $v.tls.internalSecret $v.auth.apiKeysSecret)) }}
{{- fail "the services behind the gateway would take photos from anyone: set tls.internalSecret too" }}
{{- end }}
{{- if and $v.classification.model.repository (ne $v.classification.runtime "tfserving") }}
{{- fail "classification.model.repository needs classification.runtime=tfserving" }}
{{- end }}
{{- if and ($v.severity.finder).path (not $v.severity.finder.volume) }}
{{- fail "severity.finder needs its volume; without one the shipped model would be served" }}
{{- end }}
{{- if and ($v.gateway.feedback).volume $v.gateway.feedback.bucket }}
{{- fail "give gateway.feedback a volume or a bucket, not both" }}
{{- end }}
{{- range list "classification" "severity" "augmentation" }}
{{- $model := (get $v .).model }}
{{- if and (or $model.path $model.repository) (not $model.volume) }}
{{- fail (printf "%s.model needs its volume; without one the shipped model would be served" .) }}
{{- end }}
{{- end }}
