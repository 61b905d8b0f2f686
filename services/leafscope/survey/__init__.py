"""Analyses surveys and trials: joins results to plots and dates, tests treatments, and reports."""
