# Allowed
apiVersion: v1
kind: Pod
metadata: { name: sized, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { memory: 64Mi } }
---
# Allowed
apiVersion: v1
kind: Pod
metadata: { name: sized-as-a-whole, namespace: shop }
spec:
  resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { memory: 64Mi } }
  containers:
    - { name: web, image: nginx:1.27 }
---
# Denied: container "web" must set resources.limits.memory
apiVersion: v1
kind: Pod
metadata: { name: no-limit, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      resources: { requests: { cpu: 100m, memory: 64Mi } }
---
# Denied: container "web" must set resources.requests.cpu
apiVersion: v1
kind: Pod
metadata: { name: zero, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      resources: { requests: { cpu: 0, memory: 64Mi }, limits: { memory: 64Mi } }
