# Gets: NetworkPolicy checkout/namespace-defaults, ResourceQuota checkout/namespace-defaults
apiVersion: v1
kind: Namespace
metadata: { name: checkout, labels: { team: shop } }
---
# Gets: nothing
apiVersion: v1
kind: Namespace
metadata: { name: scratch }
---
# Gets: nothing
apiVersion: v1
kind: Namespace
metadata: { name: kube-system, labels: { team: platform } }
