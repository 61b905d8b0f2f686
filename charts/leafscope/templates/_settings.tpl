{{/* A service's environment. Paths are /mnt/NAME for the volumes below. */}}
{{- define "leafscope.settings" -}}
{{- $root := first . }}{{ $service := last . }}{{ $v := $root.Values }}{{ $own := get $v $service }}
{{- $volumes := include "leafscope.volumes" . | fromYaml }}
LEAFSCOPE_METRICS_PORT: "9090"
LEAFSCOPE_QUEUE: {{ quote $own.queue }}
{{- with (($own.resources).limits).memory }}
LEAFSCOPE_MAX_UPLOAD_MB: {{ include "leafscope.uploadLimit" . | quote }}
{{- end }}
LEAFSCOPE_LOG_LEVEL: {{ $v.logLevel }}
HF_HUB_OFFLINE: "1"
{{- with $v.monitoring.otlpEndpoint }}
OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote . }}
{{- end }}
{{- if $volumes.keys }}
LEAFSCOPE_API_KEYS: /mnt/keys/keys
{{- end }}
{{- if $volumes.finder }}
LEAFSCOPE_FINDER: {{ printf "/mnt/finder/%s" $own.finder.path | quote }}
{{- end }}
{{- if $volumes.rules }}
LEAFSCOPE_RULES: /mnt/rules/rules.yaml
{{- end }}
{{- if eq $service "gateway" }}
{{- range $name, $port := omit (include "leafscope.services" . | fromYaml) "gateway" }}
LEAFSCOPE_{{ upper $name }}_SERVER: dns:///{{ include "leafscope.name" (list $root $name) }}:{{ $port }}
{{- end }}
{{- if $volumes.tls }}
LEAFSCOPE_TLS: /mnt/tls
LEAFSCOPE_MUTUAL_TLS: {{ quote $v.tls.requireClientCertificate }}
{{- end }}
{{- if $volumes.internal }}
LEAFSCOPE_BACKEND_TLS: /mnt/internal
{{- end }}
{{- if or $volumes.feedback ($own.feedback).bucket }}
LEAFSCOPE_FEEDBACK: {{ $own.feedback.bucket | default (printf "/mnt/feedback/%s" $own.feedback.path) | quote }}
LEAFSCOPE_FEEDBACK_QUOTA_MB: {{ int $own.feedback.quotaMb | quote }}
{{- end }}
{{- else if $volumes.internal }}
LEAFSCOPE_TLS: /mnt/internal
LEAFSCOPE_MUTUAL_TLS: "true"
{{- end }}
{{- if $volumes.socket }}
LEAFSCOPE_TFSERVING: unix:/mnt/socket/tfserving
{{- else if $volumes.model }}
{{- $kinds := dict "classification" "CLASSIFIER" "severity" "SEGMENTER" "augmentation" "GENERATOR" }}
LEAFSCOPE_{{ get $kinds $service }}: {{ printf "/mnt/model/%s" $own.model.path | quote }}
{{- end }}
{{- end }}

{{/* The megabytes of one upload that a memory limit allows, within what `serve` takes. */}}
{{- define "leafscope.uploadLimit" -}}
{{- $bytes := dict "K" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $unit := regexFind "[A-Za-z]*$" . }}
{{- divf (mulf (trimSuffix $unit .) (get $bytes $unit)) 20e6 | int | min 500 | max 1 }}
{{- end }}

{{/* A service's volume sources, by name. Secrets are mounted whole, so that they rotate. */}}
{{- define "leafscope.volumes" -}}
{{- $root := first . }}{{ $service := last . }}{{ $v := $root.Values }}{{ $own := get $v $service }}
tmp: {emptyDir: {sizeLimit: 2Gi}}
{{- with $v.auth.apiKeysSecret }}
keys: {secret: {secretName: {{ quote . }}}}
{{- end }}
{{- with $v.tls.internalSecret }}
internal: {secret: {secretName: {{ quote . }}}}
{{- end }}
{{- if and (eq $service "gateway") $v.tls.gatewaySecret }}
tls: {secret: {secretName: {{ quote $v.tls.gatewaySecret }}}}
{{- end }}
{{- with ($own.model).volume }}
model: {{ toJson . }}
{{- end }}
{{- with ($own.finder).volume }}
finder: {{ toJson . }}
{{- end }}
{{- with ($own.feedback).volume }}
feedback: {{ toJson . }}
{{- end }}
{{- if $own.rules }}
rules: {configMap: {name: {{ include "leafscope.name" (list $root "rules") }}}}
{{- end }}
{{- if eq ($own.runtime | default "") "tfserving" }}
socket: {emptyDir: {medium: Memory}}
published: {emptyDir: {}}
batching: {configMap: {name: {{ include "leafscope.name" (list $root "tfserving") }}}}
{{- end }}
{{- end }}
