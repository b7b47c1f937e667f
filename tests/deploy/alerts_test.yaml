# For `promtool test rules`: no alert fires on a sound service, and each fires on its own fault.
rule_files: [../../deploy/alerts.yaml]
tests:
  - name: sound, with a blip
    interval: 1m
    input_series:
      - {series: 'up{job="deathdeck"}', values: 1x19 0}
      - {series: deathdeck_redis_up, values: 1x19 0}
      - {series: deathdeck_redis_writable, values: 1x9 0 1x9}
      - {series: 'deathdeck_requests_total{status="500"}', values: 3x20}
      - {series: 'deathdeck_requests_total{operation="streamMatch",status="429"}', values: 0x15 9x4}
      - {series: 'deathdeck_queue_age_seconds{queue="webhooks"}', values: 15x20}
      - {series: 'deathdeck_requests_total{status="200"}', values: 0+1000x20}
      - {series: 'deathdeck_requests_total{status="409"}', values: 0+500x20}
      - {series: 'deathdeck_requests_total{status="503"}', values: 0+1x20}
      - {series: deathdeck_overdue_turns, values: 0x19 3}
      - {series: deathdeck_redis_replica_lost, values: 0x19 1}
      - {series: 'deathdeck_queue_age_seconds{queue="turns"}', values: 0.1x20}
      - {series: 'deathdeck_queue_age_seconds{queue="background"}', values: 20x20}
      - {series: 'deathdeck_request_seconds_bucket{operation="makeMove",le="0.5"}', values: 0+999x20}
      - {series: 'deathdeck_request_seconds_bucket{operation="makeMove",le="2.5"}', values: 0+1000x20}
      - {series: 'deathdeck_request_seconds_bucket{operation="makeMove",le="+Inf"}', values: 0+1000x20}
      - {series: deathdeck_bot_failures_total, values: 4x20}
      - {series: 'deathdeck_webhooks_total{outcome="retried"}', values: 0+5x20}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 20m
        exp_samples: []

  - name: everything wrong
    interval: 1m
    input_series:
      - {series: 'up{job="deathdeck"}', values: 0x20}
      - {series: 'deathdeck_redis_up{instance="a"}', values: 0x20}
      - {series: 'deathdeck_redis_up{instance="b"}', values: 1x20}
      - {series: 'deathdeck_redis_writable{instance="b"}', values: 0x20}
      - {series: 'deathdeck_requests_total{status="500"}', values: _x18 1x2}
      - {series: 'deathdeck_requests_total{operation="streamMatch",status="429"}', values: 0+1x20}
      - {series: 'deathdeck_queue_age_seconds{queue="background"}', values: 60x20}
      - {series: 'deathdeck_queue_age_seconds{queue="webhooks"}', values: 60x20}
      - {series: 'deathdeck_requests_total{status="200"}', values: 0+1000x20}
      - {series: 'deathdeck_requests_total{status="503"}', values: 0+30x20}
      - {series: deathdeck_overdue_turns, values: 1x20}
      - {series: deathdeck_redis_replica_lost, values: 1x20}
      - {series: 'deathdeck_queue_failed{queue="players"}', values: 1x20}
      - {series: 'deathdeck_queue_age_seconds{queue="turns"}', values: 3x20}
      - {series: 'deathdeck_request_seconds_bucket{operation="makeMove",le="0.5"}', values: 0+980x20}
      - {series: 'deathdeck_request_seconds_bucket{operation="makeMove",le="2.5"}', values: 0+1000x20}
      - {series: 'deathdeck_request_seconds_bucket{operation="makeMove",le="+Inf"}', values: 0+1000x20}
      - {series: deathdeck_bot_failures_total, values: 4x10 5x9}
      - {series: 'deathdeck_webhooks_total{outcome="dropped"}', values: 0x10 1x9}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 20m
        exp_samples: [{labels: "{}", value: 15}]
