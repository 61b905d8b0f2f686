"""One diagnosis from the classification and severity services, wherever they run."""
