---
apiVersion: v1
kind: Service
metadata: {name: NAME}
spec: {selector: {app: NAME}, ports: [{port: 443}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec: {containers: [{name: guard, image: guard}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: NAME}
webhooks:
- name: NAME.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: NAME, namespace: default}}
  objectSelector: {matchExpressions: [{key: unguarded, operator: DoesNotExist}]}
  rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [RESOURCE]}]
