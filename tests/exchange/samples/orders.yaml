# Orders meet their payments.
logging:
  level: warn
streams:
  - input:
      type: multiple_inputs
      inputs:
        - &orders
          type: generate
          name: orders
          context: '{"order": 7, "item": "café"}'
          interval: 500ms
          count: 4
        - <<: *orders
          name: payments
          context: '{"order": 7, "amount": 12.5}'
          interval: 1s
          count: 2
    buffer:
      type: tumbling_window
      interval: 1 second
      join:
        query: >
          SELECT o.item, p.amount
          FROM orders o JOIN payments p ON o."order" = p."order"
        codec:
          type: json
        thread_num: 2
    pipeline:
      processors:
        - type: arrow_to_json
    output:
      type: stdout
