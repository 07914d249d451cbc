apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingSebhookConfiguration
metadata:
  name: checks
webhooks:
- admissionRe:viewVersions:
  - v1
  clientConfig:
      name: guard
      namespace: default
  name: guard.example.com
  rules:
  - apiGroups:
    - '*'
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - configmaps
  sideEffects: None
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingSebhookConfiguration
metadata:
  name: checks
webhoo�ks:
- admissionReviewVersions:
###########