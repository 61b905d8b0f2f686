{{- if or .Values.search.enabled .Values.search.rbac.enabled }}
{{- $this := list . "search" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "leafscope.metadata" $this | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "leafscope.metadata" $this | nindent 2 }}
rules:
  - {apiGroups: [ray.io], resources: [rayjobs], verbs: [create, get, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  {{- if .Values.search.enabled }}
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ include "leafscope.name" (list . .Values.search.name) }}-owner]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "leafscope.metadata" $this | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "leafscope.name" $this }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "leafscope.name" $this }}, namespace: {{ .Release.Namespace }}}
  {{- with and .Values.search.rbac.enabled .Values.search.rbac.subjects }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
