# Allowed
apiVersion: v1
kind: Pod
metadata: { name: read-only, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      securityContext: { readOnlyRootFilesystem: true }
---
# Denied: container "web" must set readOnlyRootFilesystem to true, and write to a volume
apiVersion: v1
kind: Pod
metadata: { name: writable, namespace: shop }
spec:
  containers:
    - { name: web, image: nginx:1.27 }
