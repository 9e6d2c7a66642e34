apiVersion: v1
items:
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-01-12T00:59:56Z"
    labels:
      component: apiserver
      provider: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "198"
    uid: 31b191cc-0129-4444-a9ca-fc463902e813
  spec:
    clusterIP: 10.96.0.1
    clusterIPs:
    - 10.96.0.1
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 6443
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      k8s-app: kube-dns
    name: kube-dns
    namespace: kube-system
    resourceVersion: "210"
    uid: 13ce11da-ec97-4724-97b3-f24d3730cf25
  spec:
    clusterIP: 10.96.0.10
    clusterIPs:
    - 10.96.0.10
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: dns
      port: 53
      protocol: UDP
      targetPort: 53
    - name: dns-tcp
      port: 53
      protocol: TCP
      targetPort: 53
    selector:
      k8s-app: kube-dns
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    name: no-selector
    namespace: monitoring
    resourceVersion: "232"
    uid: 01788726-c3a7-4259-b128-52dfd211d0d7
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: RequireDualStack
    ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: http
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    name: typo
    namespace: monitoring
    resourceVersion: "231"
    uid: ef61cdc0-72df-42bd-a719-2e7be3f318c0
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: http
    selector:
      app: operater
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    name: wrong-port
    namespace: monitoring
    resourceVersion: "233"
    uid: ba324101-b5cd-4561-93a6-230fde4b7fb9
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: http
    selector:
      app: operator
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    name: cart
    namespace: shop
    resourceVersion: "219"
    uid: 2696194c-24e3-47fb-8663-09b0ecce1610
  spec:
    clusterIP: 10.102.116.87
    clusterIPs:
    - 10.102.116.87
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: PreferDualStack
    ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: http
    selector:
      app: cart
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    name: operator
    namespace: working
    resourceVersion: "234"
    uid: d31e333b-492f-4e95-af86-6295afb7b800
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: http
    selector:
      app: operator
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    generation: 1
    labels:
      k8s-app: kube-dns
    name: coredns-1
    namespace: kube-system
    resourceVersion: "211"
    uid: e17d9551-8bae-463d-9c6b-10e03225b9b4
  spec:
    containers:
    - image: registry.example/app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-01-12T00:59:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.10
    podIPs:
    - ip: 10.244.0.10
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-01-12T00:59:58Z"
    generation: 1
    labels:
      component: kube-apiserver
      tier: control-plane
    name: kube-apiserver-control-1
    namespace: kube-system
    resourceVersion: "251"
    uid: 89fa7be3-b660-48ff-a99c-18bc1cf22bd9
  spec:
    containers:
    - command:
      - kube-apiserver
      - --service-cluster-ip-range=10.96.0.0/12
      image: registry.example/app:1
      imagePullPolicy: IfNotPresent
      name: kube-apiserver
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostNetwork: true
    nodeName: control-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-01-12T00:59:58Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 192.168.10.2
    podIPs:
    - ip: 192.168.10.2
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-01-12T00:59:58Z"
    generation: 1
    labels:
      component: kube-controller-manager
      tier: control-plane
    name: kube-controller-manager-control-1
    namespace: kube-system
    resourceVersion: "255"
    uid: 0dfafb17-bfe9-4c74-a322-1378baecaa66
  spec:
    containers:
    - command:
      - kube-controller-manager
      - --service-cluster-ip-range=10.96.0.0/12
      - --controllers=endpoint,endpointslice,endpointslicemirroring,service-cidr-controller
      image: registry.example/app:1
      imagePullPolicy: IfNotPresent
      name: kube-controller-manager
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostNetwork: true
    nodeName: control-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-01-12T00:59:58Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 192.168.10.2
    podIPs:
    - ip: 192.168.10.2
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    generation: 1
    labels:
      app: operator
    name: operator-1
    namespace: monitoring
    resourceVersion: "242"
    uid: a4f685e0-1170-465f-9865-98c2ec7843c7
  spec:
    containers:
    - image: registry.example/app:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8080
        name: web
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-01-12T00:59:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.8
    podIPs:
    - ip: 10.244.0.8
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    generation: 1
    labels:
      app: cart
    name: cart-1
    namespace: shop
    resourceVersion: "217"
    uid: 3dd1caf8-2162-446d-9182-0fe144f70b08
  spec:
    containers:
    - image: registry.example/app:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-01-12T00:59:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.11
    podIPs:
    - ip: 10.244.0.11
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    generation: 1
    labels:
      app: operator
    name: operator-1
    namespace: working
    resourceVersion: "243"
    uid: f380206c-9fa3-4654-b658-0bd3bb56c55a
  spec:
    containers:
    - image: registry.example/app:1
      imagePullPolicy: IfNotPresent
      name: app
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-01-12T00:59:57Z"
      status: "True"
      type: Ready
    phase: Running
    podIP: 10.244.0.9
    podIPs:
    - ip: 10.244.0.9
    qosClass: BestEffort
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    name: control-1
    resourceVersion: "223"
    uid: 9d3f2250-19ca-4f15-a067-db3b0b867bd7
  spec: {}
  status:
    addresses:
    - address: 192.168.10.2
      type: InternalIP
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: "2026-01-12T00:59:57Z"
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    name: worker-1
    resourceVersion: "206"
    uid: 94ded6e5-5a34-4816-8fe8-88f490f4efe0
  spec: {}
  status:
    addresses:
    - address: 192.168.10.11
      type: InternalIP
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: "2026-01-12T00:59:57Z"
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-01-12T00:59:55Z"
    labels:
      kubernetes.io/metadata.name: default
    name: default
    resourceVersion: "22"
    uid: decdb540-ea29-4cc9-9e00-02b37b27bb02
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-01-12T00:59:55Z"
    labels:
      kubernetes.io/metadata.name: kube-node-lease
    name: kube-node-lease
    resourceVersion: "35"
    uid: fa6e67d6-b8c8-47ba-a04e-3db4a89ee331
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-01-12T00:59:55Z"
    labels:
      kubernetes.io/metadata.name: kube-public
    name: kube-public
    resourceVersion: "10"
    uid: 8b4b802a-13cd-4a08-a45d-bcfa4f8ef353
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-01-12T00:59:55Z"
    labels:
      kubernetes.io/metadata.name: kube-system
    name: kube-system
    resourceVersion: "3"
    uid: 9d84ed9b-8eb0-4b9b-b7a2-60df045fcf19
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      kubernetes.io/metadata.name: monitoring
    name: monitoring
    resourceVersion: "228"
    uid: d1e6ae82-305e-4f97-8545-8cb631619e64
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      kubernetes.io/metadata.name: shop
    name: shop
    resourceVersion: "204"
    uid: 556c60eb-1256-4c0c-b277-bc5393887aed
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      kubernetes.io/metadata.name: working
    name: working
    resourceVersion: "229"
    uid: 74230417-315d-4cf0-a3b8-f5e114b7027e
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Endpoints
  metadata:
    creationTimestamp: "2026-01-12T00:59:56Z"
    labels:
      endpointslice.kubernetes.io/skip-mirror: "true"
    name: kubernetes
    namespace: default
    resourceVersion: "200"
    uid: ed6f4785-860a-44bb-afa1-a5ac90d1bcd2
  subsets:
  - addresses:
    - ip: 192.0.2.10
    ports:
    - name: https
      port: 6443
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      endpoints.kubernetes.io/managed-by: endpoint-controller
      k8s-app: kube-dns
    name: kube-dns
    namespace: kube-system
    resourceVersion: "215"
    uid: 6697de15-143a-431b-a04f-0a5dc5d7449f
  subsets:
  - addresses:
    - ip: 10.244.0.10
      nodeName: worker-1
      targetRef:
        kind: Pod
        name: coredns-1
        namespace: kube-system
        uid: e17d9551-8bae-463d-9c6b-10e03225b9b4
    ports:
    - name: dns-tcp
      port: 53
      protocol: TCP
    - name: dns
      port: 53
      protocol: UDP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: typo
    namespace: monitoring
    resourceVersion: "241"
    uid: 17ea1531-338c-4ce3-b5c8-a3be8da3f917
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: wrong-port
    namespace: monitoring
    resourceVersion: "240"
    uid: 80f32583-6e34-4a94-b655-76f04fe4a9eb
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      endpoints.kubernetes.io/managed-by: endpoint-controller
    name: cart
    namespace: shop
    resourceVersion: "222"
    uid: 4b1b13da-6322-4625-b3a9-a4331cd370cc
  subsets:
  - addresses:
    - ip: 10.244.0.11
      nodeName: worker-1
      targetRef:
        kind: Pod
        name: cart-1
        namespace: shop
        uid: 3dd1caf8-2162-446d-9182-0fe144f70b08
    ports:
    - name: http
      port: 8080
      protocol: TCP
- apiVersion: v1
  kind: Endpoints
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    labels:
      endpoints.kubernetes.io/managed-by: endpoint-controller
      service.kubernetes.io/headless: ""
    name: operator
    namespace: working
    resourceVersion: "246"
    uid: ac25534e-9b9f-4b16-a1da-76dfc4588987
  subsets:
  - addresses:
    - ip: 10.244.0.9
      nodeName: worker-1
      targetRef:
        kind: Pod
        name: operator-1
        namespace: working
        uid: f380206c-9fa3-4654-b658-0bd3bb56c55a
    ports:
    - name: http
      port: 8080
      protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 192.0.2.10
    conditions:
      ready: true
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2026-01-12T00:59:56Z"
    generation: 1
    labels:
      kubernetes.io/service-name: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "201"
    uid: ef4bc3fa-9ae7-4d85-a897-5aaf2e4c5823
  ports:
  - name: https
    port: 6443
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.10
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: worker-1
    targetRef:
      kind: Pod
      name: coredns-1
      namespace: kube-system
      uid: e17d9551-8bae-463d-9c6b-10e03225b9b4
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    generateName: kube-dns-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      k8s-app: kube-dns
      kubernetes.io/service-name: kube-dns
    name: kube-dns-hp4pv
    namespace: kube-system
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: kube-dns
      uid: 13ce11da-ec97-4724-97b3-f24d3730cf25
    resourceVersion: "216"
    uid: a5c3da84-40ba-4c7b-83a1-5751c089a437
  ports:
  - name: dns
    port: 53
    protocol: UDP
  - name: dns-tcp
    port: 53
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints: null
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    generateName: typo-
    generation: 1
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: typo
      service.kubernetes.io/headless: ""
    name: typo-bspcr
    namespace: monitoring
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: typo
      uid: ef61cdc0-72df-42bd-a719-2e7be3f318c0
    resourceVersion: "238"
    uid: f05bc996-09d8-435b-9f91-28cc6d448375
  ports: null
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.8
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: worker-1
    targetRef:
      kind: Pod
      name: operator-1
      namespace: monitoring
      uid: a4f685e0-1170-465f-9865-98c2ec7843c7
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    generateName: wrong-port-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: wrong-port
      service.kubernetes.io/headless: ""
    name: wrong-port-j7wp7
    namespace: monitoring
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: wrong-port
      uid: ba324101-b5cd-4561-93a6-230fde4b7fb9
    resourceVersion: "247"
    uid: 2d6107d6-80b3-4e9d-a66f-1eb8d478977d
  ports: null
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.11
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: worker-1
    targetRef:
      kind: Pod
      name: cart-1
      namespace: shop
      uid: 3dd1caf8-2162-446d-9182-0fe144f70b08
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    generateName: cart-
    generation: 1
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: cart
    name: cart-7wzg7
    namespace: shop
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: cart
      uid: 2696194c-24e3-47fb-8663-09b0ecce1610
    resourceVersion: "221"
    uid: 652296b6-2f01-4796-ab26-9dbf98d33076
  ports:
  - name: http
    port: 8080
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 10.244.0.9
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: worker-1
    targetRef:
      kind: Pod
      name: operator-1
      namespace: working
      uid: f380206c-9fa3-4654-b658-0bd3bb56c55a
  kind: EndpointSlice
  metadata:
    annotations:
      endpoints.kubernetes.io/last-change-trigger-time: "2026-01-12T00:59:57Z"
    creationTimestamp: "2026-01-12T00:59:57Z"
    generateName: operator-
    generation: 2
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: operator
      service.kubernetes.io/headless: ""
    name: operator-mbr48
    namespace: working
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: operator
      uid: d31e333b-492f-4e95-af86-6295afb7b800
    resourceVersion: "245"
    uid: 5f453dd0-6653-408e-81d0-02d9ba7f83ab
  ports:
  - name: http
    port: 8080
    protocol: TCP
- apiVersion: networking.k8s.io/v1
  kind: ServiceCIDR
  metadata:
    creationTimestamp: "2026-01-12T00:59:55Z"
    finalizers:
    - networking.k8s.io/service-cidr-finalizer
    name: kubernetes
    resourceVersion: "203"
    uid: 6343ed08-72d5-4a7f-aaf8-027ffbe0b5de
  spec:
    cidrs:
    - 10.96.0.0/12
  status:
    conditions:
    - lastTransitionTime: "2026-01-12T00:59:57Z"
      message: Kubernetes Service CIDR is ready
      reason: ""
      status: "True"
      type: Ready
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-01-12T00:59:57Z"
    generation: 1
    labels:
      app: cart
    name: cart
    namespace: shop
    resourceVersion: "208"
    uid: 5a69bee8-e94e-44f8-8c24-ae3ec4d1adce
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: cart
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: cart
      spec:
        containers:
        - image: registry.example/app:1
          imagePullPolicy: IfNotPresent
          name: app
          ports:
          - containerPort: 8080
            name: http
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
kind: List
metadata:
  resourceVersion: ""
