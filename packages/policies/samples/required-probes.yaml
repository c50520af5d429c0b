# Allowed
apiVersion: v1
kind: Pod
metadata: { name: probed, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      readinessProbe: { tcpSocket: { port: 80 } }
      livenessProbe: { tcpSocket: { port: 80 } }
---
# Allowed
apiVersion: v1
kind: Pod
metadata: { name: runs-once, namespace: shop }
spec:
  restartPolicy: Never
  containers:
    - { name: web, image: nginx:1.27 }
---
# Denied: container "web" must have a readinessProbe
apiVersion: v1
kind: Pod
metadata: { name: never-ready, namespace: shop }
spec:
  containers:
    - name: web
      image: nginx:1.27
      livenessProbe: { tcpSocket: { port: 80 } }
