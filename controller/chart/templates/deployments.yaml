{{- $selectors := dict .Release.Name "" }}
{{- range .Values.shards }}
{{- $_ := set $selectors (printf "%s-%v" $.Release.Name .) (printf "kubehale.dev/shard=%v" .) }}
{{- $_ := set $selectors $.Release.Name (printf "kubehale.dev/shard notin (%s)" (join "," $.Values.shards)) }}
{{- end }}
{{- range $name, $selector := $selectors }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace }}
spec:
  replicas: {{ $.Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: kubehale-controller
      app.kubernetes.io/instance: {{ $name }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kubehale-controller
        app.kubernetes.io/instance: {{ $name }}
      annotations: {{ toJson $.Values.podAnnotations }}
    spec:
      serviceAccountName: {{ $.Release.Name }}
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      affinity: {{ toJson $.Values.affinity }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: controller
          image: "{{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args:
            - --config=/etc/kubehale/kubehale.yaml
            - --lease={{ $name }}
            - {{ printf "--shard-selector=%s" $selector | quote }}
            - --listen=0.0.0.0:{{ $.Values.port }}
            - --log-level={{ $.Values.logLevel }}
          env:
            # Below the volume's root, which all may write: no compiled rule is kept in such a directory.
            - {name: KUBEHALE_CACHE, value: /cache/kubehale}
            - {name: DOCKER_CONFIG, value: /etc/registry}
          ports:
            - {name: metrics, containerPort: {{ $.Values.port }}}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources: {{ toJson $.Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/kubehale, readOnly: true}
            - {name: cache, mountPath: /cache}
            {{- if $.Values.registrySecret }}
            - {name: registry, mountPath: /etc/registry, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ $.Release.Name }}}}
        - {name: cache, emptyDir: {}}
        {{- with $.Values.registrySecret }}
        - name: registry
          secret:
            secretName: {{ . }}
            items: [{key: .dockerconfigjson, path: config.json}]
        {{- end }}
{{- end }}
