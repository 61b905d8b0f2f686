{{- if eq .Values.classification.runtime "tfserving" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leafscope.metadata" (list . "tfserving") | nindent 2 }}
data:
  batching.txtpb: |
    {{- with .Values.tfserving }}
    max_batch_size { value: {{ int .batching.maxBatchSize }} }
    batch_timeout_micros { value: {{ int .batching.timeoutMicros }} }
    max_enqueued_batches { value: {{ int .batching.maxEnqueuedBatches }} }
    num_batch_threads { value: {{ int .threads }} }
    {{- end }}
{{- end }}
{{- with .Values.severity.rules }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leafscope.metadata" (list $ "rules") | nindent 2 }}
data:
  rules.yaml: {{ toJson . }}
{{- end }}
