apiVersion: example.com/v1
kind: WebApp
metadata:
  name: shop
  namespace: default
spec:
  image: nginxinc/nginx-unprivileged:1.27
  replicas: 2
  hosts: [shop.example.com]
