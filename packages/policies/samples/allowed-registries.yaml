# Allowed
apiVersion: v1
kind: Pod
metadata: { name: ours, namespace: shop }
spec:
  containers:
    - { name: web, image: registry.example.com/shop/web:1 }
    - { name: proxy, image: ghcr.io/example/proxy:2 }
---
# Denied: container "web" must replace nginx:1.27 with an image from registry.example.com or ghcr.io/example
apiVersion: v1
kind: Pod
metadata: { name: docker-hub, namespace: shop }
spec:
  containers:
    - { name: web, image: nginx:1.27 }
---
# Denied: container "web" must replace ghcr.io/example-fan/web:1 with an image from registry.example.com or ghcr.io/example
apiVersion: v1
kind: Pod
metadata: { name: similar-path, namespace: shop }
spec:
  containers:
    - { name: web, image: ghcr.io/example-fan/web:1 }
---
# Denied: container "setup" must replace registry.example.com.example.org/setup:1 with an image from registry.example.com or ghcr.io/example
apiVersion: v1
kind: Pod
metadata: { name: similar-host, namespace: shop }
spec:
  initContainers:
    - { name: setup, image: registry.example.com.example.org/setup:1 }
  containers:
    - { name: web, image: registry.example.com/web:1 }
---
# Denied: volume "model" must replace quay.io/model:1 with an image from registry.example.com or ghcr.io/example
apiVersion: v1
kind: Pod
metadata: { name: image-volume, namespace: shop }
spec:
  volumes:
    - { name: model, image: { reference: quay.io/model:1 } }
  containers:
    - { name: web, image: registry.example.com/web:1 }
