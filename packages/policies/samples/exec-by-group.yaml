# Allowed
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  uid: responder
  operation: CONNECT
  kind: { group: "", version: v1, kind: PodExecOptions }
  resource: { group: "", version: v1, resource: pods }
  subResource: exec
  namespace: shop
  name: web
  userInfo: { username: responder, groups: [on-call] }
  object: { apiVersion: v1, kind: PodExecOptions, command: [sh] }
---
# Denied: to exec into a Pod, you must be in the group on-call
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  uid: developer
  operation: CONNECT
  kind: { group: "", version: v1, kind: PodExecOptions }
  resource: { group: "", version: v1, resource: pods }
  subResource: exec
  namespace: shop
  name: web
  userInfo: { username: developer, groups: [shop] }
  object: { apiVersion: v1, kind: PodExecOptions, command: [sh] }
