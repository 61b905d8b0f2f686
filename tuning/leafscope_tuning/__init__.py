"""Hyperparameter search on Ray Tune, and the RayJobs that run it on Kubernetes."""
