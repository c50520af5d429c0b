# Allowed
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: current, namespace: shop }
spec: { maxUnavailable: 1 }
---
# Denied: use policy/v1, since Kubernetes 1.25 has no policy/v1beta1 PodDisruptionBudget
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: { name: old, namespace: shop }
spec: { maxUnavailable: 1 }
