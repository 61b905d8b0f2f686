{{- $secrets := dict "keys" .Values.auth.apiKeysSecret "tls" .Values.tls.gatewaySecret }}
apiVersion: v1
kind: Pod
metadata:
  {{- include "leafscope.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    {{- /* An older Helm would delete the pod before `helm test --logs` has read it. */}}
    {{- $readsLogFirst := semverCompare ">=4.2.0-0" .Capabilities.HelmVersion.Version }}
    helm.sh/hook-delete-policy: before-hook-creation{{ if $readsLogFirst }},hook-succeeded,hook-failed{{ end }}
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  {{- include "leafscope.podSecurity" . | nindent 2 }}
  nodeSelector: {{ toJson .Values.nodeSelector }}
  tolerations: {{ toJson .Values.tolerations }}
  containers:
    - name: diagnose
      image: {{ include "leafscope.image" . }}
      {{- include "leafscope.containerSecurity" . | nindent 6 }}
      command:
        - sh
        - -ec
        - |
          {{- if $secrets.keys }}
          export LEAFSCOPE_API_KEY="$(grep -m1 '^ *[^#[:space:]]' /mnt/keys/keys)"
          {{- end }}
          {{- if $secrets.tls }}
          export LEAFSCOPE_SERVER_TLS=/mnt/tls
          {{- end }}
          leafscope diagnose sample.jpg --json
          leafscope severity sample.jpg --json
          leafscope augment sample.jpg --out /tmp/augmented
      env:
        - {name: LEAFSCOPE_SERVER, value: "{{ include "leafscope.name" (list . "gateway") }}:50051"}
      resources:
        requests: {cpu: 25m, memory: 128Mi}
        limits: {cpu: 1, memory: 512Mi}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - {name: {{ $name }}, mountPath: /mnt/{{ $name }}, readOnly: true}
        {{- end }}
        {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- range $name, $secret := $secrets }}
    {{- if $secret }}
    - {name: {{ $name }}, secret: {secretName: {{ quote $secret }}}}
    {{- end }}
    {{- end }}
