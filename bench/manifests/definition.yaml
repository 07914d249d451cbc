# A CRD with patterns, defaults and rules. The benchmark installs copies, in which it replaces `shop`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names: { kind: Route, plural: routes }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [hosts, backends]
              x-kubernetes-validations:
                - rule: self.backends.map(backend, backend.weight).sum() == 100
                  message: the weights must add up to 100
              properties:
                hosts:
                  type: array
                  maxItems: 16
                  x-kubernetes-list-type: set
                  items: { type: string, maxLength: 253, pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$" }
                timeout:
                  type: string
                  maxLength: 16
                  default: 30s
                  x-kubernetes-validations:
                    - rule: duration(self) <= duration('1h')
                backends:
                  type: array
                  maxItems: 16
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, port]
                    properties:
                      name: { type: string, maxLength: 63 }
                      port: { type: integer, minimum: 1, maximum: 65535 }
                      protocol: { type: string, enum: [HTTP, HTTPS, GRPC], default: HTTP }
                      weight: { type: integer, minimum: 0, maximum: 100, default: 100 }
                      headers:
                        type: object
                        additionalProperties: { type: string }
