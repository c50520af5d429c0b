apiVersion: v1
kind: Namespace
metadata:
  name: pepr-demo
---
# Stored, with a label and runAsNonRoot added.
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: pepr-demo
spec:
  containers:
    - name: web
      image: nginx:1.27
---
# Stored, with a warning.
apiVersion: v1
kind: Pod
metadata:
  name: floating
  namespace: pepr-demo
spec:
  containers:
    - name: web
      image: nginx:latest
---
# Denied.
apiVersion: v1
kind: Pod
metadata:
  name: privileged
  namespace: pepr-demo
spec:
  containers:
    - name: shell
      image: busybox:1.37
      securityContext:
        privileged: true
