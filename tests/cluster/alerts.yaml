rule_files: [rules.yaml]
tests:
  - name: all is well
    interval: 1m
    input_series:
      - {series: 'up{$ours,component="gateway"}', values: 1x70}
      - {series: 'up{$ours,component="severity"}', values: 1x70}
      - {series: 'leafscope_model_info{$ours}', values: 1x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",code="OK"}', values: 0+100x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",code="INVALID_ARGUMENT"}', values: 0+50x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",code="INTERNAL"}', values: 0+1x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",code="RESOURCE_EXHAUSTED"}', values: 0+1x70}
      - {series: 'leafscope_request_seconds_bucket{$ours,method="Diagnose",le="1.0"}', values: 0+100x70}
      - {series: 'leafscope_request_seconds_bucket{$ours,method="Diagnose",le="+Inf"}', values: 0+100x70}
      - {series: 'leafscope_outcomes_total{$ours,component="gateway",outcome="uncertain"}', values: 0+40x70}
      - {series: 'leafscope_outcomes_total{$ours,component="gateway",outcome="diseased"}', values: 0+60x70}
      - {series: 'leafscope_drift_rank_bucket{$ours,component="gateway",measure="distance",le="0.9"}', values: 0+80x70}
      - {series: 'leafscope_drift_rank_count{$ours,component="gateway",measure="distance"}', values: 0+100x70}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 65m, exp_samples: []}
  - name: nothing is
    interval: 1m
    input_series:
      - {series: 'up{$ours,component="gateway"}', values: 1x70}
      - {series: 'up{$ours,component="severity"}', values: 0x70}
      - {series: 'leafscope_model_info{$ours}', values: 1x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",code="OK"}', values: 0+100x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",code="UNAVAILABLE"}', values: 0+5x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",code="RESOURCE_EXHAUSTED"}', values: 0+10x70}
      - {series: 'leafscope_request_seconds_bucket{$ours,method="Diagnose",le="2.5"}', values: 0+90x70}
      - {series: 'leafscope_request_seconds_bucket{$ours,method="Diagnose",le="5.0"}', values: 0+100x70}
      - {series: 'leafscope_request_seconds_bucket{$ours,method="Diagnose",le="+Inf"}', values: 0+100x70}
      - {series: 'leafscope_outcomes_total{$ours,component="gateway",outcome="uncertain"}', values: 0+80x70}
      - {series: 'leafscope_outcomes_total{$ours,component="gateway",outcome="diseased"}', values: 0+20x70}
      - {series: 'leafscope_drift_rank_bucket{$ours,component="gateway",measure="distance",le="0.9"}', values: 0+60x70}
      - {series: 'leafscope_drift_rank_count{$ours,component="gateway",measure="distance"}', values: 0+100x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",method="SendFeedback",code="RESOURCE_EXHAUSTED"}', values: 0+1x70}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="LeafscopeServiceDown"}', value: 1}
          - {labels: '{alertname="LeafscopeErrors"}', value: 1}
          - {labels: '{alertname="LeafscopeShedding"}', value: 1}
          - {labels: '{alertname="LeafscopeSlow"}', value: 1}
          - {labels: '{alertname="LeafscopeOftenUncertain"}', value: 1}
          - {labels: '{alertname="LeafscopeDrift"}', value: 1}
          - {labels: '{alertname="LeafscopeFeedbackRefused"}', value: 1}
  - name: a few unusual photos are no drift, and a full feedback store is no overload
    interval: 1m
    input_series:
      - {series: 'leafscope_drift_rank_bucket{$ours,component="gateway",measure="distance",le="0.9"}', values: 0+0x70}
      - {series: 'leafscope_drift_rank_count{$ours,component="gateway",measure="distance"}', values: 0+0.5x70}
      - {series: 'leafscope_requests_total{$ours,component="gateway",method="SendFeedback",code="RESOURCE_EXHAUSTED"}', values: 0+1x70}
    promql_expr_test:
      - {expr: 'ALERTS{alertname=~"LeafscopeDrift|LeafscopeShedding"}', eval_time: 65m, exp_samples: []}
