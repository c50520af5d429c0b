# Allowed
apiVersion: v1
kind: Pod
metadata: { name: labelled, namespace: shop, labels: { team: shop, tier: front } }
spec:
  containers:
    - { name: web, image: nginx:1.27 }
---
# Denied: set the label team
apiVersion: v1
kind: Pod
metadata: { name: no-team, namespace: shop, labels: { team: "", tier: back } }
spec:
  containers:
    - { name: web, image: nginx:1.27 }
---
# Denied: set the label tier to front or back, not "gold"
apiVersion: v1
kind: Pod
metadata: { name: odd-tier, namespace: shop, labels: { team: shop, tier: gold } }
spec:
  containers:
    - { name: web, image: nginx:1.27 }
