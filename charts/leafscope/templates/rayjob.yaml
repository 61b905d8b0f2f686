{{- with .Values.search }}
{{- if .enabled }}
{{- $name := include "leafscope.name" (list $ .name) }}
{{- if gt (len $name) 47 }}
{{- fail (printf "%s is over the 47 characters of a RayJob's name; shorten search.name" $name) }}
{{- end }}
{{- if gt (int .minWorkers) (int .workers) }}
{{- fail "search.minWorkers is over search.workers" }}
{{- end }}
{{- $words := prepend .command "leafscope" }}
{{- if ne (first .command) "dataset" }}
{{- $words = concat $words (list "--workers" .workers "--gpus-per-worker" .gpusPerWorker) }}
{{- end }}
{{- $resources := dict "cpu" .cpusPerWorker "memory" .memoryPerWorker }}
{{- $tolerations := .tolerations }}
{{- if .gpusPerWorker }}
{{- $resources = set $resources "nvidia.com/gpu" .gpusPerWorker }}
{{- $tolerations = prepend $tolerations (dict "key" "nvidia.com/gpu" "operator" "Exists") }}
{{- end }}
{{- $pullSecrets := list }}
{{- range $.Values.image.pullSecrets }}{{ $pullSecrets = append $pullSecrets (dict "name" .) }}{{ end }}
{{- $envFrom := list }}
{{- range .envSecrets }}{{ $envFrom = append $envFrom (dict "secretRef" (dict "name" .)) }}{{ end }}
{{- $values := pick . "volume" "sharedMemory" "workers" "minWorkers" "nodeSelector" }}
{{- $values = merge $values (dict
  "name" $name
  "entrypoint" (join " " $words)
  "image" (or .image (include "leafscope.fullImage" $))
  "pullSecrets" $pullSecrets
  "envFrom" $envFrom
  "tolerations" $tolerations
  "resources" $resources) }}
{{- $values = set $values "firstWorkers" (eq (first .command) "tune" | ternary .minWorkers .workers) }}
{{- $text := $.Files.Get "files/rayjob.yaml" }}
{{- range $key, $value := $values }}
{{- $text = replace (printf "${%s}" $key) (toJson $value) $text }}
{{- end }}
{{ fromYaml $text | toYaml }}
{{- end }}
{{- end }}
