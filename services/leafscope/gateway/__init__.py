"""Joins the classification and severity services into one diagnosis, wherever they run."""
