"""A server process: gRPC and HTTP over the gateway, with queues, readiness and draining."""
