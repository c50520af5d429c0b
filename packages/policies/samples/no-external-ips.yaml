# Allowed
apiVersion: v1
kind: Service
metadata: { name: granted, namespace: shop }
spec: { externalIPs: [192.0.2.10], ports: [{ port: 80 }] }
---
# Denied: remove 198.51.100.7 from spec.externalIPs
apiVersion: v1
kind: Service
metadata: { name: claiming, namespace: shop }
spec: { externalIPs: [198.51.100.7], ports: [{ port: 80 }] }
