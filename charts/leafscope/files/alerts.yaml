# The chart replaces $selector with the labels of its own release.
groups:
  - name: leafscope
    rules:
      - alert: LeafscopeServiceDown
        expr: |
          absent(up{$selector, component="gateway"} == 1)
            or absent(up{$selector, component="severity"} == 1)
            or absent(leafscope_model_info{$selector})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No pod of the gateway or of severity is up, or none has a classifier loaded.
      - alert: LeafscopeErrors
        expr: |
          sum by (component) (rate(leafscope_requests_total{$selector, code=~"INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m]))
            / sum by (component) (rate(leafscope_requests_total{$selector}[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 2% of calls fail through no fault of the caller. See the service's log.
      - alert: LeafscopeShedding
        expr: |
          sum by (component) (rate(leafscope_requests_total{$selector, code="RESOURCE_EXHAUSTED", method!="SendFeedback"}[5m]))
            / sum by (component) (rate(leafscope_requests_total{$selector}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of calls are refused for lack of capacity. Add replicas.
      - alert: LeafscopeSlow
        expr: |
          histogram_quantile(0.99, sum by (le) (rate(leafscope_request_seconds_bucket{$selector, method="Diagnose"}[5m]))) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One diagnosis in a hundred takes over 2.5 s. See the time in each step.
      - alert: LeafscopeOftenUncertain
        expr: |
          sum(rate(leafscope_outcomes_total{$selector, component="gateway", outcome="uncertain"}[30m]))
            / sum(rate(leafscope_outcomes_total{$selector, component="gateway"}[30m])) > 0.7
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over 70% of photos get no answer. They may be unlike those the model learnt from.
      # A tenth of photos like the validation ones rank over 0.9. A few photos prove nothing.
      - alert: LeafscopeDrift
        expr: |
          1 - sum by (measure) (increase(leafscope_drift_rank_bucket{$selector, component="gateway", le="0.9"}[1h]))
            / sum by (measure) (increase(leafscope_drift_rank_count{$selector, component="gateway"}[1h])) > 0.3
            and sum by (measure) (increase(leafscope_drift_rank_count{$selector, component="gateway"}[1h])) >= 50
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 30% of photos are unusual for this model, where 10% is normal. Have some answers checked.
      - alert: LeafscopeFeedbackRefused
        expr: |
          sum(rate(leafscope_requests_total{$selector, method="SendFeedback", code="RESOURCE_EXHAUSTED"}[1h])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Feedback was refused for lack of room. If its quota is used up, move the photos out or raise it.
