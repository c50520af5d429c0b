# Allowed
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: reader, namespace: shop }
rules:
  - { apiGroups: [""], resources: [pods], verbs: [get, list] }
---
# Denied: list the verbs by name in the rule that grants * on secrets of core
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: any-verb, namespace: shop }
rules:
  - { apiGroups: [""], resources: [secrets], verbs: ["*"] }
---
# Denied: list the resources by name in the rule that grants patch on */scale of apps
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: any-scale }
rules:
  - { apiGroups: [apps], resources: ["*/scale"], verbs: [patch] }
