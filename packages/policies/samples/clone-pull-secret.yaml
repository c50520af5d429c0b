# The original, here with no login in it
apiVersion: v1
kind: Secret
metadata: { name: registry, namespace: platform }
type: kubernetes.io/dockerconfigjson
data: { .dockerconfigjson: eyJhdXRocyI6e319 }
---
# Gets: Secret search/registry
apiVersion: v1
kind: Namespace
metadata: { name: search, labels: { team: shop } }
---
# Gets: nothing
apiVersion: v1
kind: Namespace
metadata: { name: sandbox }
---
# Gets: nothing
apiVersion: v1
kind: Namespace
metadata: { name: platform, labels: { team: platform } }
