# Allowed
apiVersion: v1
kind: Service
metadata: { name: inside, namespace: shop }
spec: { ports: [{ port: 80 }] }
---
# Denied: set spec.type to ClusterIP or LoadBalancer, not NodePort
apiVersion: v1
kind: Service
metadata: { name: on-nodes, namespace: shop }
spec: { type: NodePort, ports: [{ port: 80 }] }
