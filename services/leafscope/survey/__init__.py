"""Results joined with plots and dates: incidence, severity and disease progress."""
