# A webhook with its backend. The benchmark replaces `shop`, and the resource that it intercepts.
apiVersion: v1
kind: Service
metadata: { name: shop-guard }
spec: { selector: { app: shop-guard }, ports: [{ port: 443 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: shop-guard }
spec:
  selector: { matchLabels: { app: shop-guard } }
  template:
    metadata: { labels: { app: shop-guard } }
    spec: { containers: [{ name: guard, image: guard }] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: shop-guard }
webhooks:
  - name: shop-guard.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { service: { name: shop-guard, namespace: default } }
    objectSelector: { matchExpressions: [{ key: unguarded, operator: DoesNotExist }] }
    rules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [configmaps] }]
