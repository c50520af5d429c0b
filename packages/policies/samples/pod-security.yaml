# Allowed
apiVersion: v1
kind: Pod
metadata: { name: plain, namespace: shop }
spec:
  containers:
    - { name: web, image: nginx:1.27 }
---
# Denied: baseline-privileged: container "web" must not be privileged
apiVersion: v1
kind: Pod
metadata: { name: privileged, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      securityContext: { privileged: true }
