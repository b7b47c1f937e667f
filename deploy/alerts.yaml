# Example Prometheus rules, for API servers scraped as the job "deathdeck".
# Every server reports the same figures for queues and workers, hence max() and not sum().
groups:
  - name: deathdeck
    rules:
      - alert: DeathdeckApiDown
        expr: up{job="deathdeck"} == 0 or absent(up{job="deathdeck"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: An API server does not answer, or none is being scraped.

      - alert: DeathdeckRedisDown
        expr: deathdeck_redis_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis."

      - alert: DeathdeckRequestsFailing
        expr: >
          sum(rate(deathdeck_requests_total{status=~"5.."}[5m]))
          / sum(rate(deathdeck_requests_total[5m])) > 0.02
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Over 2% of requests fail. If Redis is up, see whether it is full.

      - alert: DeathdeckTurnsOverdue
        expr: max(deathdeck_overdue_turns) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Bots and turn clocks have stopped. See whether any worker is running.

      - alert: DeathdeckBotsBehind
        expr: max(deathdeck_queue_age_seconds{queue="turns"}) > 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Players wait over 2 seconds for a bot. Add workers.

      - alert: DeathdeckMovesSlow
        expr: >
          histogram_quantile(0.99,
            sum by (le) (rate(deathdeck_request_seconds_bucket{operation="makeMove"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One move in a hundred takes over 0.5 seconds. Look at API CPU and Redis's disk.

      - alert: DeathdeckBotsFailing
        expr: max(increase(deathdeck_bot_failures_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A bot failed and a weaker one moved for it. The worker's log has the stack.

      - alert: DeathdeckWebhooksDropped
        expr: max(increase(deathdeck_webhooks_total{outcome="dropped"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A webhook was given up. The worker's log has its id.
