apiVersion: apps/v1
kind: Deployment
metadata:
  name: deathdeck-api
spec:
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: deathdeck
      app.kubernetes.io/component: api
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: *labels
    spec:
      # A Service named deathdeck would otherwise set DEATHDECK_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: api
          image: deathdeck
          args: [api]
          envFrom:
            - configMapRef: {name: deathdeck}
            - secretRef: {name: deathdeck}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          # /healthz does not touch Redis, so an outage there restarts nothing.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # All pods share one Redis. They stay ready for a minute, which outlasts a failover.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
            failureThreshold: 12
          # Keeps answering until the ingress has heard that the pod is going.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 64Mi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: deathdeck-api
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: deathdeck-api}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: deathdeck-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: deathdeck
      app.kubernetes.io/component: api
---
apiVersion: v1
kind: Service
metadata:
  name: deathdeck
spec:
  selector:
    app.kubernetes.io/name: deathdeck
    app.kubernetes.io/component: api
  ports:
    - {name: http, port: 80, targetPort: http}
