# Example Prometheus rules, for API servers scraped as the job "deathdeck", with --metrics-token.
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
          summary: "{{ $labels.instance }} cannot reach Redis, or a part of its Cluster."

      - alert: DeathdeckRedisRefusesWrites
        expr: deathdeck_redis_writable == 0 and deathdeck_redis_up == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Redis takes no write. /readyz or the API's log says why.

      - alert: DeathdeckReplicaLost
        expr: max(deathdeck_redis_replica_lost) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A Redis primary has lost its last replica. Writes wait, and then go on unprotected.

      - alert: DeathdeckRequestsFailing
        expr: >
          sum(rate(deathdeck_requests_total{status=~"5.."}[5m]))
          / sum(rate(deathdeck_requests_total[5m])) > 0.02
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Over 2% of requests fail. The API's log says why.

      - alert: DeathdeckInternalErrors
        # A series is born at its first error, and increase() does not count that one.
        expr: >
          sum(increase(deathdeck_requests_total{status="500"}[15m]) > 0
            or deathdeck_requests_total{status="500"}
              unless deathdeck_requests_total{status="500"} offset 15m)
        labels: {severity: warning}
        annotations:
          summary: A request met a bug or a damaged match. The API's log names the match.

      - alert: DeathdeckStreamsRefused
        expr: sum(rate(deathdeck_requests_total{operation=~"streamMatch|streamMyEvents",status=~"429|503"}[5m])) > 0
        for: 6m
        labels: {severity: warning}
        annotations:
          summary: Streams are being refused. Add API processes, or raise --max-waiters.

      - alert: DeathdeckTurnsOverdue
        expr: max(deathdeck_overdue_turns) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Bots or turn clocks are late. See whether workers run, and what they log.

      - alert: DeathdeckBotsBehind
        expr: max(deathdeck_queue_age_seconds{queue=~"clocks|turns"}) > 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Players wait over 2 seconds for a bot or a clock. Add workers.

      - alert: DeathdeckSpareWorkBehind
        expr: max(deathdeck_queue_age_seconds{queue=~"advice|background|reviews"}) > 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Hints, reviews or matches of bots alone wait over 30 seconds. Add workers.

      - alert: DeathdeckWebhooksLate
        expr: max(deathdeck_queue_age_seconds{queue="webhooks"}) > 30
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Webhooks wait over 30 seconds. A receiver hangs, or no worker sends them.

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

      - alert: DeathdeckWorkFailed
        expr: max by (queue) (deathdeck_queue_failed{queue!="webhooks"}) > 0
        labels: {severity: critical}
        annotations:
          summary: Work kept failing and was set aside. `deathdeck queues failed` lists it.

      - alert: DeathdeckWebhooksDropped
        expr: max(increase(deathdeck_webhooks_total{outcome="dropped"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A webhook was given up. `deathdeck queues retry deliveries` sends it again, unless it got a 410.
