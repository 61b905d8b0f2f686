"""gRPC plumbing that all services share: connections, servicers and the server."""
