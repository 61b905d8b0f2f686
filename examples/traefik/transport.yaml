# For Traefik's file provider. Traefik calls pods by address, so it must be told which name the
# gateway's certificate has, and which authority signed it.
http:
  serversTransports:
    leafscope:
      serverName: demo-leafscope-gateway
      rootCAs: [ca.crt]
