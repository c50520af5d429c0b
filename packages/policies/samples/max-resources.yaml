# Allowed
apiVersion: v1
kind: Pod
metadata: { name: at-the-limit, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      resources: { limits: { cpu: 2000m, memory: 4096Mi } }
---
# Denied: container "web" must lower resources.limits.memory from 5G to at most 4Gi
apiVersion: v1
kind: Pod
metadata: { name: large, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      resources: { requests: { memory: 1Gi }, limits: { memory: 5G } }
---
# Denied: the Pod must lower resources.requests.cpu from 2001m to at most 2
apiVersion: v1
kind: Pod
metadata: { name: large-as-a-whole, namespace: shop }
spec:
  resources: { requests: { cpu: 2001m } }
  containers:
    - { name: web, image: nginx:1.27 }
