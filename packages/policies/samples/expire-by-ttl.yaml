# Allowed
apiVersion: v1
kind: ConfigMap
metadata: { name: for-a-week, namespace: shop, labels: { pepr.dev/ttl: 7d } }
data: { color: red }
---
# Denied: set the label pepr.dev/ttl to a time such as 30m or 7d, not "soon"
apiVersion: v1
kind: ConfigMap
metadata: { name: vague, namespace: shop, labels: { pepr.dev/ttl: soon } }
data: { color: red }
