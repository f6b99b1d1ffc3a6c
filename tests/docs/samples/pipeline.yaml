streams:
  - input:
      type: generate
      context: '{"device": "pump", "value": 4}'
      interval: 500ms
      count: 8
    buffer:
      type: tumbling_window
      interval: 2s
