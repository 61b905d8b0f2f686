# Chart values for Traefik in front, with API keys and TLS on both sides. One host takes gRPC and HTTP.
auth: {apiKeysSecret: leafscope-keys}
tls: {gatewaySecret: leafscope-gateway-tls}
ingress:
  enabled: true
  host: leaves.example.org
  tlsSecret: leafscope-public-tls
  port: both
gateway:
  service:
    annotations:
      traefik.ingress.kubernetes.io/service.serversscheme: https
      traefik.ingress.kubernetes.io/service.serverstransport: leafscope@file
