# kubectl create secret generic deathdeck --from-literal=DEATHDECK_REDIS_URL=redis://...
# kubectl apply --kustomize deploy/kubernetes
#
# Bring your own Redis, set as in ../redis.conf, and your own Ingress or Gateway.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - api.yaml
  - worker.yaml
images:
  - name: deathdeck
    newName: registry.example.com/deathdeck # where you pushed the image
    newTag: 2.0.0
configMapGenerator:
  - name: deathdeck
    literals:
      # One process a pod; the autoscalers add pods.
      - DEATHDECK_API_PROCESSES=1
      - DEATHDECK_WORKER_PROCESSES=1
      # Narrow this to the addresses of your ingress.
      - DEATHDECK_TRUSTED_PROXIES=10.0.0.0/8
