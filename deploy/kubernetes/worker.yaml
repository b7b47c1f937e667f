apiVersion: apps/v1
kind: Deployment
metadata:
  name: deathdeck-worker
spec:
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: deathdeck
      app.kubernetes.io/component: worker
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
        - name: worker
          image: deathdeck
          args: [worker]
          envFrom:
            - configMapRef: {name: deathdeck}
            - secretRef: {name: deathdeck}
          # No probe: a worker has no port, and replaces its own processes when they die.
          # No CPU limit: bots think by the clock, so throttling would weaken them.
          resources:
            requests: {cpu: "1", memory: 192Mi}
            limits: {memory: 384Mi}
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
  name: deathdeck-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: deathdeck-worker}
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
  name: deathdeck-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: deathdeck
      app.kubernetes.io/component: worker
