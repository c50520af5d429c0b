# For `promtool test rules`: a healthy module raises no alert, and one with every fault raises all 14.
rule_files: [../../../docs/monitoring/alerts.yaml]
tests:
  - name: healthy
    interval: 1m
    input_series:
      - { series: 'apiserver_admission_webhook_fail_open_count{name="pepr-a.pepr.dev"}', values: 5+0x30 }
      - { series: 'pepr_admission_shed_total{job="pepr-a"}', values: 5+0x30 }
      - { series: 'pepr_admission_binding_outcomes_total{job="pepr-a", outcome="failed"}', values: 5+0x30 }
      - { series: 'pepr_admission_duration_seconds_bucket{job="pepr-a", le="0.5"}', values: 0+100x30 }
      - { series: 'pepr_admission_duration_seconds_bucket{job="pepr-a", le="2.5"}', values: 0+100x30 }
      - { series: 'pepr_admission_duration_seconds_bucket{job="pepr-a", le="+Inf"}', values: 0+100x30 }
      - { series: 'pepr_certificate_expiry_timestamp_seconds{job="pepr-a"}', values: 9000000+0x30 }
      - { series: 'pepr_store_size_bytes{job="pepr-a"}', values: 10+0x30 }
      - { series: 'pepr_store_size_limit_bytes{job="pepr-a"}', values: 100+0x30 }
      - { series: 'pepr_store_pending_writes{job="pepr-a"}', values: 0+0x29 3 }
      - { series: 'up{job="pepr-a"}', values: 1+0x30 }
      - { series: 'pepr_watcher_leader{job="pepr-a-watcher", pod="1"}', values: 1+0x30 }
      - { series: 'pepr_watcher_leader{job="pepr-a-watcher", pod="2"}', values: 0+0x30 }
      - { series: 'pepr_watcher_watch_up{job="pepr-a-watcher"}', values: 1+0x29 0 }
      - { series: 'pepr_watcher_callback_failures_total{job="pepr-a-watcher"}', values: 0+0x25 1+0x5 }
      - { series: 'pepr_watcher_running_age_seconds{job="pepr-a-watcher"}', values: 5+0x30 }
      - { series: 'pepr_watcher_queue_age_seconds{job="pepr-a-watcher"}', values: 5+0x30 }
      - { series: 'pepr_watcher_terminating_age_seconds{job="pepr-a-watcher"}', values: 5+0x30 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"})) or vector(0)
        eval_time: 30m
        exp_samples: [{ labels: "{}", value: 0 }]
  - name: every fault
    interval: 1m
    input_series:
      - { series: 'apiserver_admission_webhook_fail_open_count{name="pepr-a.pepr.dev"}', values: 0+1x30 }
      - { series: 'pepr_admission_shed_total{job="pepr-a"}', values: 0+1x30 }
      - { series: 'pepr_admission_binding_outcomes_total{job="pepr-a", outcome="failed"}', values: 0+1x30 }
      - { series: 'pepr_admission_duration_seconds_bucket{job="pepr-a", le="0.5"}', values: 0+50x30 }
      - { series: 'pepr_admission_duration_seconds_bucket{job="pepr-a", le="2.5"}', values: 0+100x30 }
      - { series: 'pepr_admission_duration_seconds_bucket{job="pepr-a", le="+Inf"}', values: 0+100x30 }
      - { series: 'pepr_certificate_expiry_timestamp_seconds{job="pepr-a"}', values: 86400+0x30 }
      - { series: 'pepr_store_size_bytes{job="pepr-a"}', values: 90+0x30 }
      - { series: 'pepr_store_size_limit_bytes{job="pepr-a"}', values: 100+0x30 }
      - { series: 'pepr_store_pending_writes{job="pepr-a"}', values: 3+0x30 }
      - { series: 'up{job="pepr-a"}', values: 1+0x10 stale }
      - { series: 'pepr_watcher_leader{job="pepr-a-watcher", pod="1"}', values: 0+0x30 }
      - { series: 'pepr_watcher_leader{job="pepr-a-watcher", pod="2"}', values: 0+0x30 }
      - { series: 'pepr_watcher_watch_up{job="pepr-a-watcher"}', values: 0+0x30 }
      - { series: 'pepr_watcher_callback_failures_total{job="pepr-a-watcher"}', values: 0+1x30 }
      - { series: 'pepr_watcher_running_age_seconds{job="pepr-a-watcher"}', values: 0+60x30 }
      - { series: 'pepr_watcher_queue_age_seconds{job="pepr-a-watcher"}', values: 0+60x30 }
      - { series: 'pepr_watcher_terminating_age_seconds{job="pepr-a-watcher"}', values: 0+60x30 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"})) or vector(0)
        eval_time: 30m
        exp_samples: [{ labels: "{}", value: 14 }]
