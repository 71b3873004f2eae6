# Untried: no cluster was at hand when this was written. See README.md beside it.
# One engine, and one Chrome for the member maya. Copy the last two objects for each further member.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: roombrowser
spec:
  serviceName: roombrowser
  replicas: 1 # a home has one engine
  selector:
    matchLabels: { app: roombrowser }
  template:
    metadata:
      labels: { app: roombrowser }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would set ROOMBROWSER_… variables
      terminationGracePeriodSeconds: 40
      securityContext: { runAsNonRoot: true, fsGroup: 1000 }
      containers:
        - name: engine
          image: registry.example.com/roombrowser
          args: [serve, --listen, ":7420", --public-url, "https://browser.example.com", --endpoint, "http://chrome-{member}:9222"]
          ports:
            - containerPort: 7420
          readinessProbe:
            httpGet: { path: /healthz, port: 7420 }
          volumeMounts:
            - { name: data, mountPath: /data }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 5Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: roombrowser
spec:
  selector: { app: roombrowser }
  ports:
    - port: 7420
---
# A debugging port has no password, so only the engine may reach one.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: chrome
spec:
  podSelector:
    matchLabels: { app: chrome }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: roombrowser }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: chrome-maya
spec:
  serviceName: chrome-maya
  selector:
    matchLabels: { app: chrome, member: maya }
  template:
    metadata:
      labels: { app: chrome, member: maya }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, fsGroup: 1000 }
      containers:
        - name: chrome
          image: registry.example.com/roombrowser
          # The blank window keeps Chrome, and its session cookies, alive between runs.
          command: [tini, --, chromium, --headless, --no-first-run, --user-data-dir=/data/profile, --remote-debugging-port=9223, "about:blank"]
          volumeMounts:
            - { name: data, mountPath: /data }
        - name: port # Chrome listens on loopback only
          image: registry.example.com/roombrowser
          command: [socat, "TCP-LISTEN:9222,fork,reuseaddr,nodelay", "TCP:127.0.0.1:9223,nodelay"]
          ports:
            - containerPort: 9222
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 2Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: chrome-maya
spec:
  selector: { app: chrome, member: maya }
  ports:
    - port: 9222
