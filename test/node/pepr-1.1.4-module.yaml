# What `pepr build` of Pepr 1.1.4 wrote for the uuid `legacy`, with a local image name, a readable
# path, and no key, certificate or bundle.
apiVersion: v1
kind: Namespace
metadata:
  labels:
    pepr.dev: ""
  name: pepr-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pepr-legacy
rules:
  - apiGroups:
      - pepr.dev
    resources:
      - peprstores
    verbs:
      - create
      - get
      - patch
      - watch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - patch
      - create
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pepr-legacy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: pepr-legacy
subjects:
  - kind: ServiceAccount
    name: pepr-legacy
    namespace: pepr-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pepr-legacy
  namespace: pepr-system
---
apiVersion: v1
data:
  value: bGVnYWN5LXBhdGg=
kind: Secret
metadata:
  name: pepr-legacy-api-path
  namespace: pepr-system
type: Opaque
---
apiVersion: v1
data:
  tls.crt: ""
  tls.key: ""
kind: Secret
metadata:
  name: pepr-legacy-tls
  namespace: pepr-system
type: kubernetes.io/tls
---
apiVersion: v1
data:
  module-81c001909afed9493fbce83aafae7baebfd97011f7e1cab8a7ec2ba86224301d.js.gz: ""
kind: Secret
metadata:
  name: pepr-legacy-module
  namespace: pepr-system
type: Opaque
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: pepr-legacy-store
  namespace: pepr-system
rules:
  - apiGroups:
      - pepr.dev
    resourceNames:
      - ""
    resources:
      - peprstores
    verbs:
      - create
      - get
      - patch
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pepr-legacy-store
  namespace: pepr-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: pepr-legacy-store
subjects:
  - kind: ServiceAccount
    name: pepr-legacy-store
    namespace: pepr-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    pepr.dev/description: A module that Pepr 1.1.4 deployed
  labels:
    app: pepr-legacy-watcher
    pepr.dev/controller: watcher
    pepr.dev/uuid: legacy
  name: pepr-legacy-watcher
  namespace: pepr-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app: pepr-legacy-watcher
      pepr.dev/controller: watcher
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        buildTimestamp: "1798216312310"
      labels:
        app: pepr-legacy-watcher
        pepr.dev/controller: watcher
    spec:
      containers:
        - args:
            - /app/node_modules/pepr/dist/controller.js
            - 81c001909afed9493fbce83aafae7baebfd97011f7e1cab8a7ec2ba86224301d
          env:
            - name: PEPR_WATCH_MODE
              value: "true"
            - name: PEPR_PRETTY_LOG
              value: "false"
            - name: LOG_LEVEL
              value: info
            - name: OLD
              value: "1"
          image: localhost/pepr/controller:v1.1.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            httpGet:
              path: /healthz
              port: 3000
              scheme: HTTPS
            initialDelaySeconds: 10
          name: watcher
          ports:
            - containerPort: 3000
          readinessProbe:
            httpGet:
              path: /healthz
              port: 3000
              scheme: HTTPS
            initialDelaySeconds: 10
          resources:
            limits:
              memory: 512Mi
              cpu: 500m
            requests:
              memory: 256Mi
              cpu: 200m
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            runAsGroup: 65532
            runAsNonRoot: true
            runAsUser: 65532
          volumeMounts:
            - mountPath: /etc/certs
              name: tls-certs
              readOnly: true
            - mountPath: /app/load
              name: module
              readOnly: true
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
      serviceAccountName: pepr-legacy
      terminationGracePeriodSeconds: 5
      volumes:
        - name: tls-certs
          secret:
            secretName: pepr-legacy-tls
        - name: module
          secret:
            secretName: pepr-legacy-module
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    pepr.dev/description: A module that Pepr 1.1.4 deployed
  labels:
    app: pepr-legacy
    pepr.dev/controller: admission
    pepr.dev/uuid: legacy
  name: pepr-legacy
  namespace: pepr-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app: pepr-legacy
      pepr.dev/controller: admission
  template:
    metadata:
      annotations:
        buildTimestamp: "1798216312310"
      labels:
        app: pepr-legacy
        pepr.dev/controller: admission
    spec:
      containers:
        - args:
            - /app/node_modules/pepr/dist/controller.js
            - 81c001909afed9493fbce83aafae7baebfd97011f7e1cab8a7ec2ba86224301d
          env:
            - name: PEPR_WATCH_MODE
              value: "false"
            - name: PEPR_PRETTY_LOG
              value: "false"
            - name: LOG_LEVEL
              value: info
            - name: OLD
              value: "1"
          image: localhost/pepr/controller:v1.1.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            httpGet:
              path: /healthz
              port: 3000
              scheme: HTTPS
            initialDelaySeconds: 10
          name: server
          ports:
            - containerPort: 3000
          readinessProbe:
            httpGet:
              path: /healthz
              port: 3000
              scheme: HTTPS
            initialDelaySeconds: 10
          resources:
            limits:
              memory: 512Mi
              cpu: 500m
            requests:
              memory: 256Mi
              cpu: 200m
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            runAsGroup: 65532
            runAsNonRoot: true
            runAsUser: 65532
          volumeMounts:
            - mountPath: /etc/certs
              name: tls-certs
              readOnly: true
            - mountPath: /app/api-path
              name: api-path
              readOnly: true
            - mountPath: /app/load
              name: module
              readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
      serviceAccountName: pepr-legacy
      terminationGracePeriodSeconds: 5
      volumes:
        - name: tls-certs
          secret:
            secretName: pepr-legacy-tls
        - name: api-path
          secret:
            secretName: pepr-legacy-api-path
        - name: module
          secret:
            secretName: pepr-legacy-module
---
apiVersion: v1
kind: Service
metadata:
  labels:
    pepr.dev/controller: admission
  name: pepr-legacy
  namespace: pepr-system
spec:
  ports:
    - port: 443
      targetPort: 3000
  selector:
    app: pepr-legacy
    pepr.dev/controller: admission
---
apiVersion: v1
kind: Service
metadata:
  labels:
    pepr.dev/controller: watcher
  name: pepr-legacy-watcher
  namespace: pepr-system
spec:
  ports:
    - port: 443
      targetPort: 3000
  selector:
    app: pepr-legacy-watcher
    pepr.dev/controller: watcher
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: pepr-legacy
webhooks:
  - admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      caBundle: ""
      service:
        name: pepr-legacy
        namespace: pepr-system
        path: /mutate/legacy-path
    failurePolicy: Fail
    matchPolicy: Equivalent
    name: pepr-legacy.pepr.dev
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - pepr-system
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - configmaps
    sideEffects: None
    timeoutSeconds: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: pepr-legacy
webhooks:
  - admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      caBundle: ""
      service:
        name: pepr-legacy
        namespace: pepr-system
        path: /validate/legacy-path
    failurePolicy: Fail
    matchPolicy: Equivalent
    name: pepr-legacy.pepr.dev
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - pepr-system
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - configmaps
    sideEffects: None
    timeoutSeconds: 10
