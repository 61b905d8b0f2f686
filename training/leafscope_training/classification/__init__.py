"""Training, calibrating and scoring classifiers."""
