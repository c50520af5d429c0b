# Allowed
apiVersion: v1
kind: Pod
metadata: { name: version, namespace: shop }
spec:
  containers:
    - { name: web, image: nginx:1.27 }
---
# Allowed
apiVersion: v1
kind: Pod
metadata: { name: digest, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
---
# Denied: container "web" must pin nginx:main to a version
apiVersion: v1
kind: Pod
metadata: { name: branch, namespace: shop }
spec:
  containers:
    - { name: web, image: nginx:main }
---
# Denied: container "web" must pin registry.example.com:5000/web to a version
apiVersion: v1
kind: Pod
metadata: { name: no-tag, namespace: shop }
spec:
  containers:
    - { name: web, image: registry.example.com:5000/web }
