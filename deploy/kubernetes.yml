# Runners for a gnumber server that is anywhere. docs/hosted-play.md has the steps. It needs Kubernetes 1.33 or later.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gnumber-runner
spec:
  replicas: 4
  selector:
    matchLabels: { app: gnumber-runner }
  template:
    metadata:
      labels: { app: gnumber-runner }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Kubernetes unmasks /proc only in a pod that has its own users.
      hostUsers: false
      # Kubernetes then runs a first process of its own, which reaps what each sandbox leaves behind.
      shareProcessNamespace: true
      containers:
        - name: runner
          # Build it with `docker build --target runner`, and push it to a registry of yours.
          image: registry.example.org/gnumber-runner:0.3.0
          args: [runner, --leagues, "1", --log-format, json]
          env:
            - name: GNUMBER_SERVER
              value: https://gnumber.example.org
            - name: GNUMBER_RUNNER_TOKEN
              valueFrom:
                secretKeyRef: { name: gnumber-runner, key: token }
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { memory: 8Gi }
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            # The runner puts each bot in a sandbox, and the default profiles forbid the namespaces that this takes.
            seccompProfile: { type: Unconfined }
            appArmorProfile: { type: Unconfined }
            procMount: Unmasked
