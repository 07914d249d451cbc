# A resource of definition.yaml's kind. The benchmark checks copies, in which it replaces `shop`.
apiVersion: shop.example.com/v1
kind: Route
metadata:
  name: shop
spec:
  hosts:
    - shop.example.com
    - www.shop.example.com
  timeout: 1m30s
  backends:
    - name: shop-web
      port: 80
      weight: 90
    - name: shop-canary
      port: 443
      protocol: HTTPS
      weight: 10
      headers:
        X-Canary: "true"
