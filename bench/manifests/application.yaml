# An application of 20 objects. The benchmark makes its workload from copies, in which it replaces `shop`.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: all
    app.kubernetes.io/version: 2.4.1
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: all
    app.kubernetes.io/version: 2.4.1
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shop
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: all
    app.kubernetes.io/version: 2.4.1
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: all
    app.kubernetes.io/version: 2.4.1
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shop
subjects:
  - kind: ServiceAccount
    name: shop
    namespace: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shop-agent
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: agent
    app.kubernetes.io/version: 2.4.1
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
      - pods
      - namespaces
    verbs:
      - get
      - list
      - watch
  - nonResourceURLs:
      - /metrics
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shop-agent
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: agent
    app.kubernetes.io/version: 2.4.1
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: shop-agent
subjects:
  - kind: ServiceAccount
    name: shop
    namespace: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-settings
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: web
    app.kubernetes.io/version: 2.4.1
data:
  LOG_LEVEL: info
  settings.toml: |
    [server]
    listen = "0.0.0.0:8080"
    read_timeout = "15s"

    [database]
    host = "shop-database"
    pool_size = 20

    [catalogue]
    page_size = 50
    currencies = ["EUR", "GBP", "USD"]
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-login
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: database
    app.kubernetes.io/version: 2.4.1
type: Opaque
data:
  user: ZXhhbXBsZQ==
  password: bm90LWEtcmVhbC1wYXNzd29yZA==
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shop-backups
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: backup
    app.kubernetes.io/version: 2.4.1
spec:
  accessModes:
    - ReadWriteOnce
  resources:
    requests:
      storage: 50Gi
---
apiVersion: v1
kind: Service
metadata:
  name: shop-web
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: web
    app.kubernetes.io/version: 2.4.1
spec:
  selector:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: web
  ports:
    - name: http
      port: 80
      targetPort: http
      protocol: TCP
---
apiVersion: v1
kind: Service
metadata:
  name: shop-database
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: database
    app.kubernetes.io/version: 2.4.1
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: database
  ports:
    - name: postgres
      port: 5432
      targetPort: postgres
      protocol: TCP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-web
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: web
    app.kubernetes.io/version: 2.4.1
spec:
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/component: web
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop
        app.kubernetes.io/component: web
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      serviceAccountName: shop
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchExpressions:
                    - key: app.kubernetes.io/component
                      operator: In
                      values: [web]
      initContainers:
        - name: migrate
          image: registry.example.com/web:2.4.1
          command: [/bin/web, migrate]
      containers:
        - name: web
          image: registry.example.com/web:2.4.1
          imagePullPolicy: IfNotPresent
          args:
            - --settings=/etc/web/settings.toml
            - --metrics=:9090
          ports:
            - name: http
              containerPort: 8080
            - name: metrics
              containerPort: 9090
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: LOG_LEVEL
              valueFrom:
                configMapKeyRef:
                  name: shop-settings
                  key: LOG_LEVEL
            - name: DATABASE_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: shop-login
                  key: password
          readinessProbe:
            httpGet:
              path: /ready
              port: http
            periodSeconds: 5
          livenessProbe:
            httpGet:
              path: /live
              port: http
            initialDelaySeconds: 10
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
            limits:
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: settings
              mountPath: /etc/web
              readOnly: true
            - name: scratch
              mountPath: /tmp
      volumes:
        - name: settings
          configMap:
            name: shop-settings
        - name: scratch
          emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop-database
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: database
    app.kubernetes.io/version: 2.4.1
spec:
  serviceName: shop-database
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/component: database
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop
        app.kubernetes.io/component: database
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: postgres
          image: postgres:17
          ports:
            - name: postgres
              containerPort: 5432
          envFrom:
            - secretRef:
                name: shop-login
          readinessProbe:
            exec:
              command: [pg_isready]
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
            limits:
              memory: 2Gi
          volumeMounts:
            - name: data
              mountPath: /var/lib/postgresql/data
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: shop-agent
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: agent
    app.kubernetes.io/version: 2.4.1
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/component: agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop
        app.kubernetes.io/component: agent
    spec:
      serviceAccountName: shop
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
          effect: NoSchedule
      containers:
        - name: agent
          image: registry.example.com/agent:1.9.0
          resources:
            requests:
              cpu: 50m
              memory: 64Mi
            limits:
              memory: 64Mi
          volumeMounts:
            - name: logs
              mountPath: /var/log
              readOnly: true
      volumes:
        - name: logs
          hostPath:
            path: /var/log
            type: Directory
---
apiVersion: batch/v1
kind: Job
metadata:
  name: shop-import
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: import
    app.kubernetes.io/version: 2.4.1
spec:
  backoffLimit: 3
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop
        app.kubernetes.io/component: import
    spec:
      restartPolicy: Never
      containers:
        - name: import
          image: registry.example.com/web:2.4.1
          command: [/bin/web, import]
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: shop-backup
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: backup
    app.kubernetes.io/version: 2.4.1
spec:
  schedule: 30 2 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app.kubernetes.io/name: shop
            app.kubernetes.io/component: backup
        spec:
          restartPolicy: OnFailure
          containers:
            - name: backup
              image: postgres:17
              command:
                - sh
                - -c
                - |
                  set -eu
                  pg_dump --host shop-database | gzip > "/backups/$(date +%F).sql.gz"
                  find /backups -mtime +14 -delete
              volumeMounts:
                - name: backups
                  mountPath: /backups
          volumes:
            - name: backups
              persistentVolumeClaim:
                claimName: shop-backups
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: shop-web
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: web
    app.kubernetes.io/version: 2.4.1
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: shop-web
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shop-web
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: web
    app.kubernetes.io/version: 2.4.1
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/component: web
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: web
    app.kubernetes.io/version: 2.4.1
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: shop-web
                port:
                  name: http
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: shop-database
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/component: database
    app.kubernetes.io/version: 2.4.1
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/component: database
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: shop
        - ipBlock:
            cidr: 192.0.2.0/24
      ports:
        - port: 5432
          protocol: TCP
