"""Submitting and following RayJobs on Kubernetes."""
