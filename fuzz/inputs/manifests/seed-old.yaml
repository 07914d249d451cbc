# The shop
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: &labels {app: web, version: 1.0}
spec:
  replicas: "2" # for now
  template:
    metadata:
      labels: *labels
    spec:
      containers:
      - name: app
        imgae: 'nginx'
        args:
          - |
            two
            lines
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- apiVersion: networking.k8s.io/v1beta1
  kind: Ingress
  metadata:
    name: web
  spec:
    backend: {serviceName: web, servicePort: 80}
