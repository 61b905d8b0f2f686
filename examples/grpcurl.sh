#!/bin/sh
# sh examples/grpcurl.sh localhost:50051 PHOTO
printf '{"image": {"content": "%s"}}' "$(base64 < "$2" | tr -d '\n')" |
  grpcurl -plaintext -d @ "$1" leafscope.v1.GatewayService/Diagnose
