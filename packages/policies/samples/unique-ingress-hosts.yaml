# Allowed
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: shop }
spec: { rules: [{ host: shop.example.com }] }
---
# Allowed
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: api, namespace: shop }
spec: { rules: [{ host: shop.example.com }] }
---
# Denied: choose another host than www.example.com, which another Ingress has
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: home, namespace: shop }
spec: { rules: [{ host: www.example.com }] }
---
# Denied: choose another host than www.example.com, which another Ingress has
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: home, namespace: billing }
spec: { rules: [{ host: www.example.com }] }
